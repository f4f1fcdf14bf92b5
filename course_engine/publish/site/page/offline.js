export async function prepareFiles(config) {}
