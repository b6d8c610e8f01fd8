import { randomUUID } from "node:crypto";
import type { IncomingMessage, ServerResponse } from "node:http";
import { text } from "node:stream/consumers";
import { messageOf } from "@joiner/apis";
import { Refusal } from "../arm/errors.ts";
import type { Reply, Request } from "../arm/routes.ts";
import { PRICES_PATH, retailPrices } from "../catalog/prices.ts";
import { type Cloud, routesOf } from "../cloud.ts";
import { refuseIfAsked } from "../control/faults.ts";
import type { LoggedRequest } from "../control/messages.ts";
import { resourceManager } from "./resource-manager.ts";

const LOG_LENGTH = 100_000;

type Service = LoggedRequest["service"];

/** Serves login, prices and ARM on one origin, with the request log and the faults of the wire. */
export function gateway(
  cloud: Cloud,
): (incoming: IncomingMessage, response: ServerResponse) => Promise<void> {
  const { subscription, login, faults, log } = cloud;
  const prices = retailPrices(subscription, cloud.sizes);
  const services: Record<Service, (request: Request) => Reply> = {
    arm: resourceManager(subscription, login, routesOf(cloud)),
    login: (request) => {
      refuseIfAsked(request.fault);
      return login.handle(request);
    },
    prices: (request) => {
      refuseIfAsked(request.fault);
      return prices(request);
    },
  };

  return async (incoming, response) => {
    const url = new URL(`https://127.0.0.1:${incoming.socket.localPort}${incoming.url}`);
    const { method = "GET", headers } = incoming;
    const body = await text(incoming);
    const path = url.pathname;
    const service = path === PRICES_PATH ? "prices" : login.serves(path) ? "login" : "arm";
    const logged: LoggedRequest = { at: subscription.now(), service, method, path, status: 0 };
    if (log.push(logged) > LOG_LENGTH) log.shift();

    const fault = faults.take(method, path);
    const hold = fault?.effect.kind === "hold" ? fault.effect.when : undefined;
    if (hold === "before") {
      await fault?.cleared;
      if (response.destroyed) return;
    }
    const reply = answer(services[service], { method, url, headers, text: body, fault, logged });
    if (hold === "after") await fault?.cleared;
    if (fault?.effect.kind === "lose-reply") response.destroy();
    if (response.destroyed) return;
    logged.status = reply.status;
    send(response, reply);
  };
}

function answer(service: (request: Request) => Reply, request: Request): Reply {
  try {
    return service(request);
  } catch (error) {
    const { status, failure, headers } =
      error instanceof Refusal
        ? error
        : new Refusal(500, { code: "EmulatorError", message: messageOf(error) });
    request.logged.code = failure.code;
    const oauth = { error: failure.code, error_description: failure.message };
    return { status, headers, body: request.logged.service === "login" ? oauth : { error: failure } };
  }
}

function send(response: ServerResponse, { status, headers, body }: Reply): void {
  response.writeHead(status, {
    "x-ms-request-id": randomUUID(),
    ...(body === undefined ? {} : { "Content-Type": "application/json; charset=utf-8" }),
    ...headers,
  });
  response.end(body === undefined ? undefined : JSON.stringify(body));
}
