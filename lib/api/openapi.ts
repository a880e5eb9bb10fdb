import type { z } from "zod";
import { type Declaration, type Endpoint, isSchema } from "./endpoint";
import { fieldsOf, jsonSchemaOf } from "./input";
import { problemSchema } from "./problem-schema";

export interface Operation extends Declaration {
  method: string;
  /** Such as `/runs/{run}`, below `/api/v1`. */
  path: string;
}

/** The endpoints of route modules, given by file path as `import.meta.glob` gives them. */
export function operationsOf(modules: Record<string, unknown>): Operation[] {
  return Object.entries(modules).flatMap(([file, exported]) => {
    const path = file.replace(/^.*?\/v1(?=\/)|\/route\.ts$/g, "").replace(/\[(\w+)\]/g, "{$1}");
    return Object.entries(exported as Record<string, Partial<Endpoint>>).flatMap(([method, { declaration }]) =>
      declaration ? [{ ...declaration, method, path }] : [],
    );
  });
}

export function openApi(operations: Operation[], version: string): Record<string, unknown> {
  const schemas: Record<string, unknown> = {};

  // A recursive schema refers to itself from its own root, so it moves to where such a reference can reach it.
  const place: Place = (name, schema, io) => {
    const { $schema: _, ...json } = jsonSchemaOf(schema, io);
    const text = JSON.stringify(json);
    if (!text.includes('"$ref":"#')) return json;
    schemas[name] = JSON.parse(text.replaceAll('"$ref":"#', `"$ref":"#/components/schemas/${name}`));
    return { $ref: `#/components/schemas/${name}` };
  };

  const paths: Record<string, Record<string, unknown>> = {};
  for (const operation of operations.toSorted((a, b) => a.path.localeCompare(b.path))) {
    paths[operation.path] = { ...paths[operation.path], [operation.method.toLowerCase()]: describe(operation, place) };
  }
  const problem = { "application/problem+json": { schema: place("problem", problemSchema, "output") } };
  return {
    openapi: "3.1.0",
    info: { title: "Lazaret", version, license: { name: "Apache-2.0", identifier: "Apache-2.0" } },
    servers: [{ url: "/api/v1" }],
    security: [{ token: [] }],
    paths,
    components: {
      schemas,
      responses: { problem: { description: "What went wrong.", content: problem } },
      securitySchemes: { token: { type: "http", scheme: "bearer" } },
    },
  };
}

type Place = (name: string, schema: z.ZodType, io: "input" | "output") => unknown;

const IDEMPOTENCY_KEY = {
  name: "Idempotency-Key",
  in: "header",
  description: "A retry with the same key acts once.",
  schema: { type: "string", maxLength: 255 },
};

function describe(operation: Operation, place: Place): Record<string, unknown> {
  const { method, path, summary, description, role, params, query, body, response } = operation;
  const id = `${method.toLowerCase()}${path.replace(/\{(\w+)\}/g, "by_$1").replace(/\W+/g, "_")}`;
  return {
    operationId: id,
    tags: [path.split("/")[1]],
    summary,
    description: [description, `Needs the role ${role}.`].filter(Boolean).join("\n\n"),
    "x-role": role,
    parameters: [
      ...parameters(params, "path"),
      ...parameters(query, "query"),
      ...(method === "GET" ? [] : [IDEMPOTENCY_KEY]),
    ],
    requestBody: body && {
      required: true,
      content: isSchema(body)
        ? { "application/json": { schema: place(`${id}_body`, body, "input") } }
        : { "application/octet-stream": {} },
    },
    responses: {
      200: {
        description: "Done.",
        content: isSchema(response)
          ? { "application/json": { schema: place(id, response, "output") } }
          : Object.fromEntries(response.media.map((type) => [type, {}])),
      },
      default: { $ref: "#/components/responses/problem" },
    },
  };
}

function parameters(schema: z.ZodObject | undefined, where: "path" | "query"): unknown[] {
  if (!schema) return [];
  const required = jsonSchemaOf(schema, "input").required ?? [];
  return Object.entries(fieldsOf(schema)).map(([name, { description, ...field }]) => ({
    name,
    in: where,
    description,
    required: required.includes(name),
    ...(field.type === "object" ? { content: { "application/json": { schema: field } } } : { schema: field }),
  }));
}
