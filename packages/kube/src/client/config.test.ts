import { once } from "node:events";
import { chmodSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { systemClock } from "@joiner/apis";
import { afterAll, afterEach, expect, it, onTestFinished, vi } from "vitest";
import { KubeClient } from "./client.ts";
import { clusterCaBundle, loadKubeConfig } from "./config.ts";

const dir = mkdtempSync(join(tmpdir(), "joiner-kubeconfig-"));
afterAll(() => rmSync(dir, { recursive: true }));
afterEach(() => void vi.unstubAllEnvs());

function file(name: string, content: string): string {
  writeFileSync(join(dir, name), content);
  return join(dir, name);
}
function kubeconfig(name: string, cluster: object = {}): string {
  const clusters = [{ name, cluster: { server: `https://${name}.invalid`, ...cluster } }];
  return file(
    name,
    JSON.stringify({ clusters, contexts: [{ name, context: { cluster: name } }], "current-context": name }),
  );
}

it("has no default cluster", () => {
  vi.stubEnv("KUBERNETES_SERVICE_HOST", "");
  expect(() => loadKubeConfig({})).toThrow("No cluster is configured");
  expect(() => loadKubeConfig({ inCluster: true })).toThrow("not in a pod");
  expect(() => loadKubeConfig({ path: join(dir, "absent"), inCluster: true })).toThrow("ENOENT");
  expect(() => loadKubeConfig({ path: file("bare", "kind: Config") })).toThrow("no current context");
});

it("finds the API server from inside a pod", () => {
  vi.stubEnv("KUBERNETES_SERVICE_HOST", "127.0.0.1");
  vi.stubEnv("KUBERNETES_SERVICE_PORT", "443");
  expect(loadKubeConfig({ inCluster: true }).getCurrentCluster()?.server).toBe("https://127.0.0.1:443");
});

it("merges files as kubectl does, and can take another context", () => {
  const path = [kubeconfig("one"), kubeconfig("two"), kubeconfig("one")].join(delimiter);
  expect(loadKubeConfig({ path }).getCurrentCluster()?.name).toBe("one");
  expect(loadKubeConfig({ path, context: "two" }).getCurrentCluster()?.name).toBe("two");
  expect(() => loadKubeConfig({ path, context: "three" })).toThrow('no cluster for the context "three"');
});

it("does not quote a broken file", () => {
  const path = file("broken", "users:\n- user: { token: hunter2\n");
  expect(() => loadKubeConfig({ path })).toThrow(
    new Error(`${path} is not a valid kubeconfig. Check it with "kubectl config view".`),
  );
});

it("gives the CA from a file or from data, and says when there is none", async () => {
  file("ca.pem", "PEM");
  const bundleOf = (cluster: object) => clusterCaBundle(loadKubeConfig({ path: kubeconfig("ca", cluster) }));
  expect(await bundleOf({ "certificate-authority": "ca.pem" })).toBe(btoa("PEM"));
  expect(await bundleOf({ "certificate-authority-data": btoa("PEM") })).toBe(btoa("PEM"));
  await expect(bundleOf({})).rejects.toThrow("no certificate authority");
});

it("skips a file of a list that is missing or empty, as kubectl does", () => {
  const path = [join(dir, "absent"), file("empty", ""), kubeconfig("one")].join(delimiter);
  expect(loadKubeConfig({ path }).getCurrentCluster()?.name).toBe("one");
});

/** Asks a server which credential it was sent. */
async function credentialSeenAs(user: object): Promise<() => Promise<string>> {
  const server = createServer(({ headers }, response) =>
    response.end(JSON.stringify({ gitVersion: headers.authorization ?? "none" })),
  );
  await once(server.listen(0, "127.0.0.1"), "listening");
  const address = server.address();
  const url = `http://127.0.0.1:${typeof address === "object" && address?.port}`;
  const written = {
    clusters: [{ name: "test", cluster: { server: url, "insecure-skip-tls-verify": true } }],
    users: [{ name: "test", user }],
    contexts: [{ name: "test", context: { cluster: "test", user: "test" } }],
    "current-context": "test",
  };
  const path = file("with-user", JSON.stringify(written));
  const client = new KubeClient(loadKubeConfig({ path }), { clock: systemClock });
  onTestFinished(() => {
    client.close();
    server.close();
  });
  return () => client.serverVersion({ signal: new AbortController().signal });
}

it("sends the token of a tokenFile beside the kubeconfig, without its line break", async () => {
  file("token", "from-a-file\n");
  const ask = await credentialSeenAs({ tokenFile: "token" });
  expect(await ask()).toBe("Bearer from-a-file");
});

it("runs a credential plugin beside the kubeconfig once, however many calls wait for it", async () => {
  const script = `#!/bin/sh\necho ran >> "$0.runs"\necho '{"status":{"token":"from-a-plugin"}}'\n`;
  chmodSync(file("plugin", script), 0o755);
  const ask = await credentialSeenAs({ exec: { command: "./plugin" } });
  expect(await Promise.all([ask(), ask(), ask()])).toEqual(Array(3).fill("Bearer from-a-plugin"));
  expect(readFileSync(join(dir, "plugin.runs"), "utf8")).toBe("ran\n");
});

it.each([{ "as-groups": ["admins"] }, { "as-uid": "7" }, { "as-user-extra": { scopes: ["view"] } }])(
  "refuses %j by name, since the calls would have other rights",
  async (field) => {
    await expect(credentialSeenAs({ as: "jo", ...field })).rejects.toThrow(`has "${Object.keys(field)[0]}"`);
    await expect(credentialSeenAs({ as: "jo", "as-groups": [] })).resolves.toBeDefined();
  },
);
