import type { z } from "zod";

/** A zod shape with a schema for every key of `Type`, optional keys included: a missing one would be dropped on parsing. */
export type ShapeOf<Type> = Record<keyof Type, z.ZodType>;
