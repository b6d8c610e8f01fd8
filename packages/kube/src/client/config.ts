import { existsSync, readFileSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { delimiter, dirname, resolve, sep } from "node:path";
import { KubeConfig, type User } from "@kubernetes/client-node";
import { load } from "js-yaml";
import { textAt, valueAt } from "./wire.ts";

export interface KubeConfigSource {
  /** A kubeconfig file, or several joined as in `KUBECONFIG`. It wins over `inCluster`. */
  path?: string;
  /** Without a path, use the service account of the pod that this process runs in. */
  inCluster?: boolean;
  /** Instead of the file's current context. */
  context?: string;
}

/** The library drops these, and calls would then be made with other rights than kubectl's. */
const UNSUPPORTED = ["as-groups", "as-uid", "as-user-extra"];

/** Reads only the source that it is given: there is no default file and no default server. */
export function loadKubeConfig({ path, inCluster, context }: KubeConfigSource): KubeConfig {
  const config = path ? fromFiles(path) : fromServiceAccount(inCluster);
  if (context !== undefined) config.setCurrentContext(context);
  const unsupported = textAt(config.getCurrentUser(), "unsupported");
  if (unsupported)
    throw new Error(
      `The user in the kubeconfig ${path} has "${unsupported}", which is not supported. Use "as" alone.`,
    );
  if (config.getCurrentCluster()?.server) return config;
  const current = config.getCurrentContext();
  throw new Error(
    current
      ? `The kubeconfig ${path} has no cluster for the context "${current}".`
      : `The kubeconfig ${path} has no current context. Set one with "kubectl config use-context".`,
  );
}

function fromServiceAccount(inCluster: boolean | undefined): KubeConfig {
  if (!inCluster) throw new Error("No cluster is configured. Give the path of a kubeconfig file.");
  if (!process.env.KUBERNETES_SERVICE_HOST || !process.env.KUBERNETES_SERVICE_PORT) {
    throw new Error(
      "This process is not in a pod: KUBERNETES_SERVICE_HOST or KUBERNETES_SERVICE_PORT is unset. Give the path of a kubeconfig file.",
    );
  }
  const config = new KubeConfig();
  config.loadFromCluster();
  return config;
}

/** As in kubectl, the first file to define a name or a current context wins, and a missing file is skipped. */
function fromFiles(paths: string): KubeConfig {
  const named = paths.split(delimiter).filter(Boolean);
  const present = named.filter((path) => existsSync(path));
  const files = (present.length > 0 ? present : named).map(fromFile);
  const merged = new KubeConfig();
  merged.loadFromOptions({
    clusters: files.flatMap((file) => file.clusters),
    users: files.flatMap((file) => file.users),
    contexts: files.flatMap((file) => file.contexts),
    currentContext: files.find((file) => file.currentContext)?.currentContext ?? "",
  });
  return merged;
}

function fromFile(path: string): KubeConfig {
  const config = new KubeConfig();
  try {
    const text = readFileSync(path, "utf8");
    if (text.trim() === "") return config;
    config.loadFromString(text);
    config.makePathsAbsolute(dirname(path));
    const written = valueAt(load(text), "users");
    config.users = config.users.map((user, index) => {
      const own = valueAt(written, String(index), "user");
      const unsupported = UNSUPPORTED.find((field) => Object.keys(valueAt(own, field) ?? {}).length > 0);
      return { ...asKubectlReads(user, own, dirname(path)), ...(unsupported && { unsupported }) };
    });
    return config;
  } catch (error) {
    // A YAML error quotes the lines around the fault, and those may hold a credential.
    throw new Error(
      error instanceof Error && "code" in error
        ? `Cannot read the kubeconfig ${path} (${String(error.code)}).`
        : `${path} is not a valid kubeconfig. Check it with "kubectl config view".`,
    );
  }
}

/** The library overlooks `tokenFile`, and looks for a plugin with a relative path in the working directory. */
function asKubectlReads(user: User, written: unknown, folder: string): User {
  const tokenFile = textAt(written, "tokenFile");
  if (tokenFile) {
    const config = { tokenFile: resolve(folder, tokenFile) };
    return { ...user, token: undefined, authProvider: { name: "tokenFile", config } };
  }
  const command = textAt(written, "exec", "command");
  return command?.includes(sep)
    ? { ...user, exec: Object.assign({}, valueAt(written, "exec"), { command: resolve(folder, command) }) }
    : user;
}

/** The certificate authority of the current cluster, as base64 of its PEM. */
export async function clusterCaBundle(config: KubeConfig): Promise<string> {
  const cluster = config.getCurrentCluster();
  if (cluster?.caFile) return (await readFile(cluster.caFile)).toString("base64");
  if (cluster?.caData) return Buffer.from(cluster.caData, "base64").toString("base64");
  throw new Error(
    "The kubeconfig names no certificate authority, and nodes need one to trust the cluster. Set certificate-authority-data.",
  );
}
