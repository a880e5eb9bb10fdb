import dynamic from "next/dynamic";

/** For a screen that runs in the browser and seldom has Markdown to show: the parser is fetched when it has. */
export const Markdown = dynamic(() => import("./markdown").then((module) => module.Markdown), { loading: () => null });
