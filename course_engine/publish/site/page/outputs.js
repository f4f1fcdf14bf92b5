// A notebook's file holds each output as a list of lines. Jupyter's server joins them, and
// JupyterLab counts on that, but JupyterLite does not. So every line would be shown after a comma,
// and one output of Markdown would empty the table of contents.

const JSON_TYPE = /^application\/(.*\+)?json$/; // in which a list is just a list

export function joinLinesOnReading(contents) {
  const get = contents.get.bind(contents);
  contents.get = async (...request) => {
    const file = await get(...request);
    if (file.format === "json") joinLines(file.content);
    return file;
  };
}

// The file may be damaged, or may be no notebook at all. That is for its reader to report.
export function joinLines(notebook) {
  const listed = (value) => (Array.isArray(value) ? value : []);
  for (const cell of listed(notebook?.cells)) {
    for (const bundle of listed(cell?.outputs).map((output) => output?.data)) {
      for (const [type, value] of Object.entries(bundle ?? {})) {
        if (Array.isArray(value) && !JSON_TYPE.test(type)) bundle[type] = value.join("");
      }
    }
  }
  return notebook;
}
