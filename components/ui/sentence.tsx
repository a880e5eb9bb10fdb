import type { ReactElement } from "react";

/** A sentence of Lazaret's, with what it puts in backticks set as code. Nothing else in it is markup. */
export function Sentence({ children }: { children: string }): ReactElement {
  return (
    <>
      {children.split(/`([^`]+)`/).map((part, index) =>
        index % 2 === 0 ? (
          part
        ) : (
          // biome-ignore lint/suspicious/noArrayIndexKey: a part is known only by its place
          <code key={index} className="rounded-sm bg-ink/6 box-decoration-clone px-1 text-ink">
            {part}
          </code>
        ),
      )}
    </>
  );
}
