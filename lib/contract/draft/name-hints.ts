/** What the words of a column's name say about it, which is often more than a short file's values can. */
const HINTS = {
  identifier: /\b(id|key|code|no|nr|num|number|ref|reference|sku|uuid)$|^id\b|nummer$/,
  digitsAsText:
    /\b(zip|zipcode|postcode|postal|plz|postleitzahl|phone|telephone|telefon|tel|fax|mobile|ean|gtin|upc|isbn|iban|ssn)\b/,
  version: /\b(version|ver|release|firmware|revision)$/,
  money: /\b(price|amount|cost|fee|revenue|salary|balance|tax|preis|betrag|eur|usd|gbp)\b/,
  neverNegative:
    /\b(price|cost|fee|salary|quantity|qty|count|age|weight|duration|distance|seconds|minutes|hours|preis|menge|anzahl)\b/,
  signed: /\b(change|delta|diff|difference|balance|adjustment|offset)\b/,
  date: /\b(date|day|dob|dt)\b|datum\b/,
  openEnded:
    /\b(name|city|town|country|county|state|address|street|description|comment|note|notes|title|month|week|period|user|customer|store|product)$/,
  country: /\bcountry\b/,
  currency: /\b(currency|ccy)\b/,
};

export function hints(name: string, hint: keyof typeof HINTS): boolean {
  const words =
    name
      .replace(/(\p{Ll})(\p{Lu})/gu, "$1 $2")
      .toLowerCase()
      .match(/\p{L}+/gu) ?? [];
  return HINTS[hint].test(words.join(" "));
}
