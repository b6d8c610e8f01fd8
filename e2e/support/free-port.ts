import { once } from "node:events";
import { createServer } from "node:net";
import { z } from "zod";

/** For a program that cannot pick its own. */
export async function freePort(): Promise<number> {
  await using server = createServer();
  await once(server.listen(0, "127.0.0.1"), "listening");
  return z.object({ port: z.number() }).parse(server.address()).port;
}
