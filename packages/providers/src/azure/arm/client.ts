import { type ComputeManagementContext, createComputeManagement } from "@azure/arm-compute/api";
import { createNetworkManagement, type NetworkManagementContext } from "@azure/arm-network/api";
import {
  bearerTokenAuthenticationPolicy,
  createEmptyPipeline,
  decompressResponsePolicy,
  type Pipeline,
  type PipelineResponse,
  proxyPolicy,
  type SendRequest,
  setClientRequestIdPolicy,
  userAgentPolicy,
} from "@azure/core-rest-pipeline";
import type { CloudRuntime } from "../../index.ts";
import type { Settings } from "../options.ts";
import type { Caller } from "./budget.ts";
import { rateBudgets } from "./limits.ts";
import { type Operation, operationOf } from "./operations.ts";
import { renewing } from "./renewal.ts";
import { transport } from "./transport.ts";
import { trustPolicy } from "./trust.ts";

/** The SDK's clients, bound to one caller. */
export interface Clients {
  compute: ComputeManagementContext;
  network: NetworkManagementContext;
}

/** The way to Resource Manager. */
export interface Arm {
  /** The SDK passes no signal on to the later pages of a list, so the caller is part of the client. */
  clients(caller: Caller, subscriptionID?: string): Clients;
  /** Starts a long-running operation, and settles once Azure has accepted it. */
  begin(caller: Caller, start: (clients: Clients) => { submitted(): Promise<void> }): Promise<Operation>;
}

/** Queries that are sent as a POST. */
const QUERY = /\/Microsoft\.ResourceGraph\/resources$|\/placementScores\//i;

/** What every call needs, and neither the SDK's retries nor its logging. */
export function plainPipeline({ ca }: Pick<Settings, "ca">): Pipeline {
  const pipeline = createEmptyPipeline();
  if (ca !== undefined) pipeline.addPolicy(trustPolicy(ca));
  pipeline.addPolicy(proxyPolicy());
  pipeline.addPolicy(decompressResponsePolicy());
  pipeline.addPolicy(userAgentPolicy({ userAgentPrefix: "joiner" }));
  pipeline.addPolicy(setClientRequestIdPolicy());
  return pipeline;
}

export function armClient(settings: Settings, runtime: CloudRuntime): Arm {
  const { credential, armEndpoint: endpoint } = settings;
  const send = transport(settings, runtime, rateBudgets(runtime.clock));
  const signIn = bearerTokenAuthenticationPolicy({
    credential: renewing(credential, runtime.clock),
    scopes: `${settings.cloud.tokenAudience}/.default`,
  });
  const plain = plainPipeline(settings);

  function bind(
    caller: Caller,
    subscriptionID: string,
    onReply?: (reply: PipelineResponse, sentAt: number) => void,
  ): Clients {
    const pipeline = plain.clone();
    pipeline.addPolicy({
      name: "joiner",
      async sendRequest(request, next) {
        // Links to pages and operations name a host of their own. The token goes to the configured one only.
        const { pathname, search } = new URL(request.url);
        request.url = `${new URL(endpoint).origin}${pathname}${search}`;
        const writes = request.method !== "GET" && !QUERY.test(pathname);
        let sentAt = 0;
        // Behind the budgets, the retries and the sign-in, each of which may take long.
        const fenced: SendRequest = async (signed) => {
          if (writes) await runtime.beforeWrite?.(caller.signal);
          sentAt = runtime.clock.now();
          return next(signed);
        };
        const reply = await send(request, (attempt) => signIn.sendRequest(attempt, fenced), caller);
        onReply?.(reply, sentAt);
        return reply;
      },
    });
    return {
      compute: createComputeManagement(credential, subscriptionID, { endpoint, pipeline }),
      network: createNetworkManagement(credential, subscriptionID, { endpoint, pipeline }),
    };
  }

  const clients: Arm["clients"] = (caller, subscriptionID = settings.subscriptionID) =>
    bind(caller, subscriptionID);

  return {
    clients,
    async begin(caller, start) {
      const replies: [reply: PipelineResponse, sentAt: number][] = [];
      // The SDK's own polling is not used: it cannot be paced, and it drops the code of a failure.
      await start(bind(caller, settings.subscriptionID, (...reply) => replies.push(reply))).submitted();
      const [first] = replies;
      if (!first) throw new Error("The SDK started an operation without calling Azure");
      return operationOf(...first, settings.pollInterval, runtime.clock, async (url, poller) => {
        const polls: PipelineResponse[] = [];
        await bind(poller, settings.subscriptionID, (reply) => polls.push(reply))
          .compute.pathUnchecked(url)
          .get();
        return polls[0];
      });
    },
  };
}
