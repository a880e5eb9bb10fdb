"use client";

// Here too, so that the tabs stay and lead to the pages that still work.
export { PageError as default } from "@/components/shell/page-error";
