import { fieldSchemas, type Pod, type PodSpec, type PodTemplate } from "@joiner/apis";
import { z } from "zod";
import {
  annotations,
  conditions,
  fields,
  flag,
  labelSelector,
  labels,
  nodeSelector,
  nodeSelectorTerm,
  resource,
  resourceList,
  someFields,
  text,
  texts,
  tolerations,
} from "./common.ts";
import { azureDisk, claimSpec } from "./storage.ts";

const resources = fields({ requests: resourceList.optional(), limits: resourceList.optional() }, "claims");
const port = z.int().min(0).max(65535);
const weight = z.int().min(1).max(100);
const nodePolicy = z.enum(["Honor", "Ignore"]).optional();
const names = z.array(someFields({ name: text }));

export const preemptionPolicy = z.enum(["PreemptLowerPriority", "Never"]).optional();

const container = fields(
  {
    name: text.default(""),
    resources: resources.optional(),
    restartPolicy: z.enum(["Always", "OnFailure", "Never"]).optional(),
    ports: z
      .array(
        fields(
          {
            containerPort: port.optional(),
            hostPort: port.optional(),
            hostIP: text.optional(),
            protocol: z.enum(["TCP", "UDP", "SCTP", ""]).optional(),
          },
          "name",
        ),
      )
      .optional(),
  },
  `image imagePullPolicy command args workingDir env envFrom resizePolicy restartPolicyRules volumeMounts
  volumeDevices livenessProbe readinessProbe startupProbe lifecycle terminationMessagePath
  terminationMessagePolicy securityContext stdin stdinOnce tty`,
);

const podAffinityTerm = z.object({
  topologyKey: fieldSchemas.labelKey,
  labelSelector: labelSelector.optional(),
  namespaces: texts.optional(),
  namespaceSelector: labelSelector.optional(),
  matchLabelKeys: texts.optional(),
  mismatchLabelKeys: texts.optional(),
});

const podAffinity = z.object({
  requiredDuringSchedulingIgnoredDuringExecution: z.array(podAffinityTerm).optional(),
  preferredDuringSchedulingIgnoredDuringExecution: z.array(z.object({ weight, podAffinityTerm })).optional(),
});

const nodeAffinity = z.object({
  requiredDuringSchedulingIgnoredDuringExecution: nodeSelector.optional(),
  preferredDuringSchedulingIgnoredDuringExecution: z
    .array(z.object({ weight, preference: nodeSelectorTerm }))
    .optional(),
});

const topologySpreadConstraint = z.object({
  maxSkew: z.int().min(1),
  topologyKey: text.min(1),
  whenUnsatisfiable: z.enum(["DoNotSchedule", "ScheduleAnyway"]),
  labelSelector: labelSelector.optional(),
  minDomains: z.int().min(1).optional(),
  matchLabelKeys: texts.optional(),
  nodeAffinityPolicy: nodePolicy,
  nodeTaintsPolicy: nodePolicy,
});

const volume = someFields({
  name: text,
  persistentVolumeClaim: fields({ claimName: text }, "readOnly").optional(),
  ephemeral: z.object({ volumeClaimTemplate: fields({ spec: claimSpec }, "metadata") }).optional(),
  csi: someFields({ driver: text }).optional(),
  azureDisk: azureDisk.optional(),
});

const podSpec: z.ZodType<PodSpec> = fields(
  {
    containers: z.array(container).min(1),
    initContainers: z.array(container).optional(),
    resources: resources.optional(),
    overhead: resourceList.optional(),
    nodeName: text.optional(),
    nodeSelector: labels.optional(),
    affinity: z
      .object({
        nodeAffinity: nodeAffinity.optional(),
        podAffinity: podAffinity.optional(),
        podAntiAffinity: podAffinity.optional(),
      })
      .optional(),
    tolerations: tolerations.optional(),
    topologySpreadConstraints: z.array(topologySpreadConstraint).optional(),
    volumes: z.array(volume).optional(),
    hostNetwork: flag.optional(),
    priority: z.int().optional(),
    priorityClassName: text.optional(),
    preemptionPolicy,
    runtimeClassName: text.optional(),
    schedulerName: text.optional(),
    schedulingGates: names.optional(),
    resourceClaims: names.optional(),
  },
  `ephemeralContainers restartPolicy terminationGracePeriodSeconds activeDeadlineSeconds dnsPolicy dnsConfig
  serviceAccountName serviceAccount automountServiceAccountToken hostPID hostIPC hostUsers hostAliases hostname
  hostnameOverride subdomain setHostnameAsFQDN shareProcessNamespace securityContext imagePullSecrets
  readinessGates enableServiceLinks os workloadRef`,
);

export const templateMetadata = fields(
  { name: text.optional(), labels: labels.optional(), annotations: annotations.optional() },
  "namespace generateName creationTimestamp finalizers ownerReferences",
);

export const podTemplate: z.ZodType<PodTemplate> = z.object({
  metadata: templateMetadata.optional(),
  spec: podSpec,
});

const held = { resources: resources.optional(), allocatedResources: resourceList.optional() };
const containerStatuses = z.array(someFields({ name: text, ...held }));

export const pod: z.ZodType<Pod> = resource({
  spec: podSpec,
  status: someFields({
    phase: z.enum(["Pending", "Running", "Succeeded", "Failed", "Unknown"]).optional(),
    conditions: conditions.optional(),
    nominatedNodeName: text.optional(),
    startTime: text.optional(),
    containerStatuses: containerStatuses.optional(),
    initContainerStatuses: containerStatuses.optional(),
    ...held,
  }).optional(),
});
