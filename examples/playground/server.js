// Serves the built page on this computer alone. Any other static file server would do.

import { context } from "esbuild";

/**
 * @param {number} port 0 takes any that is free.
 * @returns {Promise<{ url: string, close: () => Promise<void> }>}
 */
export async function serve(port) {
  const server = await context({});
  const served = await server.serve({ servedir: `${import.meta.dirname}/dist`, host: "127.0.0.1", port });
  return { url: `http://127.0.0.1:${served.port}/`, close: () => server.dispose() };
}

if (process.argv[1] === import.meta.filename) {
  const { url } = await serve(Number(process.argv[2] ?? 8000));
  console.log(`The playground is at ${url}`);
}
