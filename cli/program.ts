/** Runs a file of `cli/entries`. The build makes one bundle of this, in which a module runs only once it is imported. */
export async function run(entry: string, words: string[]): Promise<void> {
  const { default: main }: { default(words: string[]): Promise<void> } = await import(`./entries/${entry}.ts`);
  await main(words);
}
