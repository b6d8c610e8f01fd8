import { execFile } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:http";
import { connect } from "node:net";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { hours, silentLogger, systemClock } from "@joiner/apis";
import type { Cloud, NodeClass } from "@joiner/providers";
import { azureCredential, azure as azureProvider } from "@joiner/providers/azure";
import { afterAll, afterEach, assert, beforeAll, beforeEach, describe, expect, test } from "vitest";
import {
  CLUSTER_TAG,
  NEVER,
  readyClass,
  type Subscription,
  startSubscription,
  VERSION,
} from "./subscription.ts";

let azure: Subscription;
let cloud: Cloud;
let nodeClass: NodeClass;

beforeAll(async () => {
  azure = await startSubscription({ network: "custom" });
});
beforeEach(async () => {
  cloud = await azure.provider();
  nodeClass = await readyClass(cloud);
});
afterEach(() => azure.control.clearFaults());
afterAll(() => azure.stop());

const outage = (path: string) =>
  azure.control.addFault({ path, effect: { kind: "error", status: 503, code: "Unavailable" } });
const classOf = (spec: unknown, annotations = {}): NodeClass => ({
  metadata: { name: "a", annotations },
  spec,
});

describe("the catalog", () => {
  test("holds the sizes that are priced and not restricted", () => {
    const types = cloud.catalog.instanceTypes(nodeClass);
    expect(types.map(({ name }) => name.replace("Standard_", ""))).toEqual([
      "D2ps_v5",
      "D2s_v5",
      "D4ds_v5",
      "D4s_v5",
      "D8s_v5",
      "NC4as_T4_v3",
    ]);
    const { offerings, labels } = types[2]!;
    expect(offerings.map(({ zone, capacityType, hourlyPrice }) => [zone, capacityType, hourlyPrice])).toEqual(
      ["eastus-1", "eastus-3", "0"].map((zone) => [zone, "on-demand", 0.2]),
    );
    expect(labels["kubernetes.azure.com/nodenetwork-vnetguid"]).toBe(azure.ids.vnetGuid);
  });

  test.each(["/skus", "/prices"])(
    "stays as it was while %s fails, and when nothing has changed",
    async (path) => {
      const before = cloud.catalog.instanceTypes(nodeClass);
      await cloud.catalog.refresh(NEVER);
      await outage(path);
      await expect(cloud.catalog.refresh(NEVER)).rejects.toThrow("Unavailable");
      expect(cloud.catalog.instanceTypes(nodeClass)).toEqual(before);
      expect(cloud.catalog.revision).toBe(1);
    },
  );

  test("starts on built-in prices while the price list is down", async () => {
    const fault = await outage("/prices");
    const { catalog } = azureProvider(azure.options)({
      clock: systemClock,
      logger: silentLogger,
      random: Math.random,
    });
    expect(catalog.revision).toBe(0);
    await expect(catalog.refresh(NEVER)).rejects.toThrow("Unavailable");
    expect(catalog.instanceTypes(nodeClass).map(({ name }) => name)).toContain("Standard_D2s_v5");
    await fault.clear();
    await catalog.refresh(NEVER);
    expect(catalog.revision).toBe(2);
  });

  test("is read with a workload identity too", async () => {
    const env = azure.workloadIdentityEnv;
    const credential = azureCredential({
      kind: "workload-identity",
      tenantID: env.AZURE_TENANT_ID,
      clientID: env.AZURE_CLIENT_ID,
      federatedTokenFile: env.AZURE_FEDERATED_TOKEN_FILE,
      authorityHost: env.AZURE_AUTHORITY_HOST,
      disableInstanceDiscovery: true,
      ca: azure.options.ca,
    });
    expect((await azure.provider({ credential })).catalog.revision).toBe(1);
  });
});

describe("quota", () => {
  const names = async () => (await cloud.quota.read([nodeClass], NEVER)).map(({ name }) => name);

  test("names every supply that an offering draws on", async () => {
    const drawn = cloud.catalog
      .instanceTypes(nodeClass)
      .flatMap(({ offerings }) => offerings.flatMap(({ draws = {} }) => Object.keys(draws)));
    expect(drawn).toEqual(expect.arrayContaining(["cores", "lowPriorityCores", "standarddsv5family"]));
    expect(await names()).toEqual(expect.arrayContaining([...new Set(drawn)]));
  });

  test("leaves out what cannot be read", async () => {
    await outage("Microsoft.Compute/.*/usages");
    expect(await names()).toEqual([`subnet/${azure.ids.subnet.toLowerCase()}`]);
  });
});

describe("a class", () => {
  async function versionOf(given: NodeClass, advance: boolean, annotations = {}) {
    const asked = { ...given, metadata: { name: "a", annotations } };
    const { nodeClasses } = await azure.provider();
    const verdict = await nodeClasses.images(asked, { kubernetesVersion: VERSION, advance }, NEVER);
    return verdict.ok
      ? [...new Set(verdict.images.map(({ id }) => id.split("/").at(-1)))].join()
      : verdict.reason.id;
  }

  test("takes a new image only inside the window, unless it is pinned, too young or excluded", async () => {
    const old = await versionOf(nodeClass, true);
    const fresh = await azure.control.publishImage({ publishedAt: Date.now() - hours(2) });
    const excluded = await azure.control.publishImage({ excludeFromLatest: true });
    expect(await versionOf(nodeClass, false)).toBe(old);
    expect(await versionOf(nodeClass, true)).toBe(fresh);
    expect(await versionOf(nodeClass, true, { "joiner.dev/image-wait": "3h" })).toBe(old);
    expect(await versionOf(nodeClass, true, { "joiner.dev/image-wait": "1h" })).toBe(fresh);
    expect(await versionOf(nodeClass, false, { "joiner.dev/image-version": excluded })).toBe(excluded);
    expect(await versionOf(nodeClass, true, { "joiner.dev/image-version": "1.2.3" })).toBe("ImagesNotFound");
    expect(await versionOf({ ...nodeClass, spec: { imageFamily: "AzureLinux" } }, false)).toBe(fresh);
    expect(await versionOf(classOf({ fipsMode: "FIPS" }), true)).toBe("SIGRequiredForFIPS");
  });

  test.for(["community", "own"])(
    "leaves its image in the %s gallery only once a read shows it gone",
    async (kind) => {
      const own = `/subscriptions/${azure.ids.gallerySubscription}/resourceGroups/AKS-Ubuntu/providers/Microsoft.Compute/galleries/AKSUbuntu`;
      const annotations = kind === "own" ? { "joiner.dev/image-gallery": own } : {};
      const newest = await azure.control.publishImage({});
      const asked = { ...nodeClass, metadata: { name: "a", annotations } };
      const { nodeClasses } = await azure.provider();
      const found = await nodeClasses.images(asked, { kubernetesVersion: VERSION, advance: true }, NEVER);
      assert(found.ok);
      const using = (version: string): NodeClass => ({
        ...asked,
        status: {
          images: found.images.map((image) => ({ ...image, id: image.id.replace(/[^/]+$/, version) })),
        },
      });
      expect(await versionOf(using("209901.01.0"), true, annotations)).toBe(newest);

      await using _ = await azure.control.addFault({
        path: "/versions$",
        effect: { kind: "cut-list", keep: 1 },
      });
      const oldest = await versionOf({ ...asked, status: {} }, true, annotations);
      expect(oldest).not.toBe(newest);
      const pinned = { ...annotations, "joiner.dev/image-version": newest };
      expect(await versionOf(using(newest), true, annotations)).toBe(newest);
      expect(await versionOf(using(oldest), true, pinned)).toBe(newest);
      await outage("/versions/");
      await expect(versionOf(using(newest), true, annotations)).rejects.toThrow("Unavailable");
    },
  );

  test("finds its images in AKS's shared galleries", async () => {
    const sigSubscriptionID = azure.ids.gallerySubscription;
    const shared = await azure.provider({
      useSIG: true,
      sigSubscriptionID,
      sigAccessTokenServerURL: azure.options.armEndpoint,
    });
    const ids = (await readyClass(shared)).status?.images?.map(({ id }) => id.replace(/.*AKSUbuntu/, ""));
    expect(ids).toEqual(nodeClass.status?.images?.map(({ id }) => id.replace(/.*\/images/, "/images")));
  });

  test("may use another subnet of the cluster's network, if it exists", async () => {
    const check = (vnetSubnetID?: string) => cloud.nodeClasses.checkSubnet(classOf({ vnetSubnetID }), NEVER);
    expect(await check(azure.ids.extraSubnet)).toEqual({ ok: true });
    expect(await check(`${azure.ids.vnet}/subnets/missing`)).toMatchObject({
      reason: { id: "SubnetNotFound" },
    });
    expect(await check(azure.ids.foreignSubnet)).toMatchObject({ reason: { id: "SubnetIDInvalid" } });
  });

  test("is invalid while Joiner cannot read the disk encryption set", async () => {
    const validate = async (diskEncryptionSetID = azure.ids.diskEncryptionSet) =>
      (await azure.provider({ diskEncryptionSetID })).nodeClasses.validate(nodeClass, NEVER);
    expect(await validate()).toEqual({ ok: true });
    expect(await validate(`${azure.ids.diskEncryptionSet}2`)).toMatchObject({
      reason: { id: "DiskEncryptionSetNotFound" },
    });
    await azure.control.addFault({
      path: "diskEncryptionSets",
      effect: { kind: "error", status: 403, code: "AuthorizationFailed" },
    });
    expect(await validate()).toMatchObject({ reason: { id: "DiskEncryptionSetRBACMissing" } });
  });

  test("gets no verdict from a failed call", async () => {
    const { nodeClasses } = await azure.provider({ diskEncryptionSetID: azure.ids.diskEncryptionSet });
    await outage("/subscriptions/");
    await expect(nodeClasses.validate(nodeClass, NEVER)).rejects.toThrow("Unavailable");
    await expect(nodeClasses.checkSubnet(nodeClass, NEVER)).rejects.toThrow("Unavailable");
    await expect(
      nodeClasses.images(nodeClass, { kubernetesVersion: VERSION, advance: true }, NEVER),
    ).rejects.toThrow("Unavailable");
  });
});

test("an idle fleet of over a thousand is listed whole, for under 20 calls a minute", async () => {
  const FLEET = 1010;
  const seed = (index: number) =>
    azure.control.seed({ kind: "vm", name: `aks-idle-${index}`, tags: { [CLUSTER_TAG]: "shop" } });
  for (let first = 0; first < FLEET; first += 101)
    await Promise.all(Array.from({ length: 101 }, (_, index) => seed(first + index)));
  const twoMinutes = await azure.callsOf(async () => {
    expect(new Set((await cloud.machines.list(NEVER)).map(({ claimName }) => claimName)).size).toBe(FLEET);
    expect(await cloud.leftovers.list(NEVER)).toEqual([]);
    await cloud.quota.read([nodeClass], NEVER);
    await cloud.quota.read([nodeClass], NEVER);
    await cloud.nodeClasses.checkSubnet(nodeClass, NEVER);
    await readyClass(cloud);
  });
  expect(twoMinutes.length / 2).toBeLessThan(20);
});

test("a throttled price list does not hold up the first refresh, and is waited for by the next", async () => {
  const waits: number[] = [];
  const clock = {
    ...systemClock,
    sleep(duration: number, signal: AbortSignal) {
      if (duration !== 42_000) return systemClock.sleep(duration, signal);
      waits.push(duration);
      return Promise.resolve();
    },
  };
  const { catalog } = azureProvider(azure.options)({ clock, logger: silentLogger, random: Math.random });
  const effect = { kind: "error", status: 429, code: "429", retryAfterSeconds: 42 } as const;
  await azure.control.addFault({ path: "/retail/prices", effect, times: 2 });

  await expect(catalog.refresh(NEVER)).rejects.toThrow("429");
  expect([waits, catalog.revision]).toEqual([[], 1]);
  await catalog.refresh(NEVER);
  expect([waits, catalog.revision]).toEqual([[42_000], 2]);
});

test("a CA of one's own is trusted through a proxy too, by the sign-in and by Resource Manager", async () => {
  const port = Number(new URL(azure.options.armEndpoint!).port);
  let tunnels = 0;
  await using proxy = createServer().on("connect", (_, client) => {
    tunnels++;
    const server = connect(port, "127.0.0.1", () => client.write("HTTP/1.1 200 OK\r\n\r\n"));
    for (const [from, to] of [
      [client, server],
      [server, client],
    ] as const)
      from
        .on("error", () => to.destroy())
        .on("close", () => to.destroy())
        .pipe(to);
  });
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  const address = proxy.address();
  const HTTPS_PROXY = `http://127.0.0.1:${typeof address === "object" && address?.port}`;
  const { signIn, options } = azure;
  const { stdout } = await promisify(execFile)(
    process.execPath,
    [
      fileURLToPath(new URL("read-quota.ts", import.meta.url)),
      JSON.stringify({ signIn, options: { ...options, credential: undefined } }),
    ],
    { env: { ...process.env, HTTPS_PROXY, NO_PROXY: "", no_proxy: "" } },
  );
  expect(stdout).toContain("cores");
  expect(tunnels).toBeGreaterThan(1);
});
