import { spawn } from "node:child_process";
import { once } from "node:events";
import { chmod, mkdir, mkdtemp, readdir, readFile, rm, stat, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { createInterface } from "node:readline";
import { afterAll, beforeAll, expect, it, onTestFinished } from "vitest";
import { GENERAL } from "../scenarios/sizes.ts";
import { renderChart } from "../support/chart.ts";
import { serviceAccountToken } from "../support/chart-access.ts";
import { freePort } from "../support/free-port.ts";
import { Team } from "../support/team.ts";
import { World } from "../support/world.ts";
import { ROOT, run } from "../workspace/installed.ts";
import { operatorPodOf } from "./pod.ts";

const GUARD = "/test/loopback-only.mts";
const SECRETS = "/var/run/secrets";

let dir: string;
let root: string;
let image: { User: string; Entrypoint: string[]; Env: string[] };
let files: string[];

const buildImage = (name: string) =>
  run(process.execPath, [join(ROOT, "apps/operator/image/main.ts"), join(dir, name)]);
const readJson = async (path: string) => JSON.parse(await readFile(path, "utf8"));

async function mount(path: string, content: string | Buffer) {
  await mkdir(dirname(join(root, path)), { recursive: true });
  await writeFile(join(root, path), content);
}

beforeAll(async () => {
  dir = await mkdtemp(join(tmpdir(), "joiner-image-"));
  root = join(dir, "root");
  await buildImage("image.tar");
  await run("tar", ["-xf", "image.tar"], { cwd: dir });
  const blob = ({ digest }: { digest: string }) => join(dir, "blobs", digest.replace(":", "/"));
  const manifest = await readJson(blob((await readJson(join(dir, "index.json"))).manifests[0]));
  image = (await readJson(blob(manifest.config))).config;
  await mkdir(root);
  await chmod(root, 0o755);
  for (const layer of manifest.layers) await run("tar", ["-xzf", blob(layer), "-C", root]);
  files = await readdir(root, { recursive: true });
  await mount(GUARD, await readFile(join(ROOT, "e2e/support/loopback-only.ts")));
});
afterAll(() => rm(dir, { recursive: true, force: true }));

/** Runs a command that sees only the image's files, as its user. Without root, a user namespace gives that right. */
function inImage(
  command: string[],
  env: Record<string, string> = {},
): [string, string[], { env: NodeJS.ProcessEnv }] {
  const [uid, gid] = image.User.split(":");
  const identity =
    process.getuid?.() === 0
      ? [`--setuid=${uid}`, `--setgid=${gid}`]
      : [`--map-user=${uid}`, `--map-group=${gid}`];
  const own = Object.fromEntries(image.Env.map((line) => line.split("=")));
  return [
    "unshare",
    [`--root=${root}`, ...identity, ...command],
    { env: { ...own, ...env, NODE_OPTIONS: `--import=${GUARD}` } },
  ];
}

it("is under 80 MB, and the same bytes when built again", async () => {
  await buildImage("again.tar");
  const [first, second] = await Promise.all(
    ["image.tar", "again.tar"].map((name) => readFile(join(dir, name))),
  );
  expect(first!.length).toBeLessThan(80e6);
  expect(first!.equals(second!)).toBe(true);
});

it("holds no program but Node, nothing that its user can change, and no path of this machine", async () => {
  expect(files.filter((path) => /bin\/|sh$/.test(path))).toEqual(["usr/bin/node"]);
  for (const path of files) {
    const found = await stat(join(root, path));
    const leaks = found.isFile() && (await readFile(join(root, path))).includes(ROOT);
    expect({ path, writable: found.mode & 0o6022, leaks }).toEqual({ path, writable: 0, leaks: false });
  }
});

it("is not root, trusts Azure's root CA, knows time zones and resolves names", async () => {
  await mount("/etc/hosts", "127.0.0.9 somewhere.test\n");
  const script = `console.log(JSON.stringify({
    uid: process.getuid(),
    roots: tls.getCACertificates().map((pem) => new (require("node:crypto").X509Certificate)(pem).subject).join(),
    time: new Date("2026-07-01T12:00Z").toLocaleTimeString("en-GB", { timeZone: "Europe/Berlin" }),
    address: (await dns.promises.lookup("somewhere.test", 4)).address,
  }))`;
  const { stdout } = await run(...inImage([image.Entrypoint[0]!, "--eval", `(async () => ${script})()`]));
  expect(JSON.parse(stdout)).toEqual({
    uid: 65532,
    roots: expect.stringContaining("DigiCert Global Root G2"),
    time: "14:00:00",
    address: "127.0.0.9",
  });
});

it("does the main job as the chart's pod: its variables, arguments, mounts, user and service account", async () => {
  await using world = await World.start({ sizes: GENERAL });
  const { sandbox } = world;
  const {
    AZURE_CLIENT_ID: clientID,
    KUBELET_BOOTSTRAP_TOKEN: bootstrapToken,
    AZURE_FEDERATED_TOKEN_FILE: federatedToken,
    AZURE_CA_FILE: azureCA,
    AZURE_CREDENTIAL: kind,
    KUBECONFIG: _kubeconfig,
    HEALTH_PROBE_PORT: _health,
    METRICS_PORT: _metrics,
    ...settings
  } = sandbox.workloadIdentityEnv;
  const values = {
    identity: { kind, clientID },
    ports: { metrics: await freePort(), health: await freePort() },
    settings: { ...settings, AZURE_CA_FILE: "/test/azure-ca.pem" },
  };
  const pod = operatorPodOf(await renderChart(values, settings.SYSTEM_NAMESPACE));
  expect(pod.user).toBe(image.User);

  // What the kubelet and the workload identity webhook would add.
  const account = `${SECRETS}/kubernetes.io/serviceaccount`;
  const token = await serviceAccountToken(
    sandbox.kubeconfig,
    settings.SYSTEM_NAMESPACE!,
    pod.serviceAccountName,
  );
  const added = {
    KUBERNETES_SERVICE_HOST: new URL(sandbox.url).hostname,
    KUBERNETES_SERVICE_PORT: new URL(sandbox.url).port,
    AZURE_FEDERATED_TOKEN_FILE: `${SECRETS}/azure/tokens/azure-identity-token`,
  };
  await mount(`${account}/token`, token);
  await mount(`${account}/namespace`, settings.SYSTEM_NAMESPACE!);
  await mount(`${account}/ca.crt`, await readFile(sandbox.caFile));
  await mount(added.AZURE_FEDERATED_TOKEN_FILE, await readFile(federatedToken!));
  await mount(values.settings.AZURE_CA_FILE, await readFile(azureCA!));
  expect(pod.mounts).toMatchObject([{ secretName: "joiner-bootstrap-token", key: "token" }]);
  await mount(pod.mounts[0]!.path, bootstrapToken!);

  const child = spawn(
    ...inImage([...(pod.command ?? image.Entrypoint), ...pod.args], { ...pod.env, ...added }),
  );
  const closed = once(child, "close");
  onTestFinished(() => void child.kill("SIGKILL"));
  createInterface({ input: child.stdout }).on("line", (line) => world.log.push(JSON.parse(line)));
  createInterface({ input: child.stderr }).on("line", (message) =>
    world.log.push({ level: "error", message }),
  );
  for (const url of pod.probeURLs) await world.until(`${url} answers`, async () => (await fetch(url)).ok);

  const team = await Team.create(world, "shop");
  await team.deploy("web", { replicas: 12, requests: { cpu: "1" } });
  await team.untilRunning(12);
  expect(await (await fetch(`http://127.0.0.1:${values.ports.metrics}/metrics`)).text()).toMatch(/^joiner_/m);
  await team.deleteWorkloads();
  await team.untilFleetOf(0);

  child.kill("SIGTERM");
  expect(await closed).toEqual([0, null]);
  expect(world.log.filter(({ level }) => level === "error")).toEqual([]);
});
