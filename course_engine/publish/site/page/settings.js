// JupyterLab compiles two validators for each plugin's settings, which is a fifth of its start-up.
// Where the student has set nothing there is nothing to validate, and the defaults can be read off.

const NOTHING_SET = /^\s*\{\s*\}\s*$/;

export function trustDefaultSettings({ prototype }) {
  const validate = prototype.validateData;
  prototype.validateData = function (plugin, populate = true) {
    if (!NOTHING_SET.test(plugin.raw)) return validate.call(this, plugin, populate);
    const composite = {};
    addDefaults(composite, plugin.schema, plugin.schema);
    if (populate) plugin.data = { composite, user: {} };
    return null;
  };
}

// As Ajv does with `useDefaults`, for the keywords that JupyterLab's schemas have. A test compares.
function addDefaults(value, schema, root) {
  if (!schema || !value || typeof value !== "object") return;
  if (schema.$ref) {
    const steps = schema.$ref.split("/").slice(1);
    addDefaults(value, steps.reduce((part, step) => part?.[step], root), root);
  }
  for (const part of schema.allOf ?? []) addDefaults(value, part, root);
  for (const { $ref } of schema.oneOf ?? []) addDefaults(value, { $ref }, root);
  if (Array.isArray(value)) return value.forEach((item) => addDefaults(item, schema.items, root));
  const properties = schema.properties ?? {};
  for (const [name, { default: usual }] of Object.entries(properties))
    if (value[name] === undefined && usual !== undefined) value[name] = structuredClone(usual);
  for (const name of Object.keys(value))
    addDefaults(value[name], properties[name] ?? schema.additionalProperties, root);
}
