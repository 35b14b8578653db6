// Shows the OpenAPI description.

import { $, element, facts } from "/shared/page.js";

/** Backticks mark code. */
const prose = (text = "") =>
  text.split("`").map((part, index) => (index % 2 ? element("code", {}, part) : part));

function typeOf(schema = {}) {
  if (schema.$ref) {
    const name = schema.$ref.split("/").at(-1);
    return [element("a", { href: `#${name}` }, name)];
  }
  if (schema.anyOf)
    return schema.anyOf.flatMap((one, index) => [index ? " or " : "", ...typeOf(one)]);
  if (schema.prefixItems) return [`list of ${schema.prefixItems.length} numbers`];
  if (schema.items) return ["list of ", ...typeOf(schema.items)];
  return [
    schema.enum?.map((value) => `"${value}"`).join(", ") ?? schema.format ?? schema.type ?? "any",
  ];
}

function fieldRow(name, schema, description = schema.description) {
  const usual =
    schema.default === undefined ? "" : `, by default ${JSON.stringify(schema.default)}`;
  return [name, ...typeOf(schema), `${usual}. `, ...prose(description)];
}

function contentOf({ content = {} }) {
  const [[type, { schema } = {}] = []] = Object.entries(content);
  return type === "application/json" ? typeOf(schema) : [type ?? "nothing"];
}

function card(id, title, description, rows) {
  const parts = [
    element("p", {}, ...prose(description)),
    element("dl", { className: "facts" }, ...facts(rows)),
  ];
  return element(
    "article",
    { id, className: "panel stack" },
    element("h3", {}, ...title),
    ...parts,
  );
}

function routeCard({
  method,
  path,
  operationId,
  description,
  parameters = [],
  requestBody,
  responses,
}) {
  return card(operationId, [element("b", {}, method.toUpperCase()), path], description, [
    ...parameters
      .filter((one) => one.in !== "path")
      .map((one) => fieldRow(one.name, one.schema, one.description)),
    ...(requestBody ? [["body", ...contentOf(requestBody)]] : []),
    ...Object.entries(responses)
      .filter(([status]) => status < 300)
      .map(([status, one]) => [status, ...contentOf(one)]),
  ]);
}

function schemaCard([name, { description, properties = {} }]) {
  return card(
    name,
    [name],
    description,
    Object.entries(properties).map((pair) => fieldRow(...pair)),
  );
}

const { paths, components } = await (await fetch("/openapi.json")).json();
const routes = Object.entries(paths).flatMap(([path, methods]) =>
  Object.entries(methods).map(([method, route]) => ({ method, path, ...route })),
);
for (const [tag, group] of Map.groupBy(routes, ({ tags }) => tags[0])) {
  $("routes").append(element("h2", {}, tag), ...group.map(routeCard));
}
$("schemas").append(...Object.entries(components.schemas).map(schemaCard));
