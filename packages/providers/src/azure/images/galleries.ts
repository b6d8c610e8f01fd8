import type { CommunityGalleryImageVersion, GalleryImageVersion } from "@azure/arm-compute";
import {
  get as getCommunityVersion,
  list as listCommunityVersions,
} from "@azure/arm-compute/api/communityGalleryImageVersions";
import { get as getOwnVersion, listByGalleryImage } from "@azure/arm-compute/api/galleryImageVersions";
import { z } from "zod";
import { listAll } from "../arm/lists.ts";
import type { Context } from "../context.ts";
import { GALLERY_TYPE, isRegion, parseResourceID, sameName } from "../resource-ids.ts";
import type { NodeOS } from "../sizes/profile.ts";
import type { ImageVersion } from "./versions.ts";

export interface Gallery {
  /** An image's ID is this and `/images/<definition>/versions/<version>`. */
  id: string;
  /** Its list has only the latest version of each image, though earlier ones still boot. */
  hidesEarlier?: boolean;
  versions(definition: string, signal: AbortSignal): Promise<ImageVersion[]>;
  /** Reads one version by its name, where the gallery allows that. Gives none if it cannot be used in the region. */
  version?(definition: string, name: string, signal: AbortSignal): Promise<ImageVersion[]>;
}

const AKS_GALLERIES = {
  ubuntu: { name: "AKSUbuntu", group: "AKS-Ubuntu", guid: "38d80f77-467a-481f-a8d4-09b6d4220bd2" },
  azureLinux: {
    name: "AKSAzureLinux",
    group: "AKS-AzureLinux",
    guid: "f7c7cda5-1c9a-4bdc-a222-9614c968580b",
  },
} as const;

type AksGallery = (typeof AKS_GALLERIES)[keyof typeof AKS_GALLERIES];

export function isCommunityImage(id: string): boolean {
  return /^\/CommunityGalleries\//i.test(id);
}

function communityGallery({ arm, settings }: Context, { name, guid }: AksGallery): Gallery {
  const publicName = `${name}-${guid}`;
  const read = (version: CommunityGalleryImageVersion): ImageVersion => ({
    name: version.name ?? "",
    publishedAt: version.publishedDate?.getTime(),
    excludeFromLatest: version.excludeFromLatest,
  });
  return {
    id: `/CommunityGalleries/${publicName}`,
    async versions(definition, signal) {
      const { compute } = arm.clients({ signal, lane: "upkeep" });
      return Array.fromAsync(listCommunityVersions(compute, settings.location, publicName, definition), read);
    },
    async version(definition, version, signal) {
      const { compute } = arm.clients({ signal, lane: "upkeep" });
      return [read(await getCommunityVersion(compute, settings.location, publicName, definition, version))];
    },
  };
}

/** The list is in preview only, and AKS retires a preview version after about a year. */
const AKS_API_VERSION = "2026-04-02-preview";
const nodeImageVersion = z.object({ os: z.string(), sku: z.string(), version: z.string() });

/** AKS's own shared galleries cannot be listed; its API says what they hold. */
function aksSharedGallery({ arm, settings }: Context, { name, group }: AksGallery): Gallery {
  return {
    id: `/subscriptions/${settings.sigSubscriptionID}/resourceGroups/${group}/providers/${GALLERY_TYPE}/${name}`,
    hidesEarlier: true,
    async versions(definition, signal) {
      const path = `/subscriptions/${settings.subscriptionID}/providers/Microsoft.ContainerService/locations/${settings.location}/nodeImageVersions?api-version=${AKS_API_VERSION}`;
      return (await listAll(arm, path, nodeImageVersion, signal))
        .filter(({ os, sku }) => sameName(os, name) && sameName(sku, definition))
        .map(({ version }) => ({ name: version }));
    },
  };
}

function ownGallery({ arm, settings }: Context, id: string): Gallery | undefined {
  const gallery = parseResourceID(id, GALLERY_TYPE);
  if (!gallery) return undefined;
  const usable = ({
    name = "",
    provisioningState = "Succeeded",
    publishingProfile: profile,
  }: GalleryImageVersion): ImageVersion[] => {
    const here = profile?.targetRegions?.find((region) => isRegion(region.name, settings.location));
    if (!/^(Succeeded|Updating)$/.test(provisioningState) || (profile?.targetRegions && !here)) return [];
    const excludeFromLatest = here?.excludeFromLatest || profile?.excludeFromLatest;
    return [{ name, publishedAt: profile?.publishedDate?.getTime(), excludeFromLatest }];
  };
  return {
    id,
    async versions(definition, signal) {
      const { compute } = arm.clients({ signal, lane: "upkeep" }, gallery.subscriptionID);
      const all = await Array.fromAsync(
        listByGalleryImage(compute, gallery.resourceGroup, gallery.name, definition),
      );
      return all.flatMap(usable);
    },
    async version(definition, version, signal) {
      const { compute } = arm.clients({ signal, lane: "upkeep" }, gallery.subscriptionID);
      return usable(await getOwnVersion(compute, gallery.resourceGroup, gallery.name, definition, version));
    },
  };
}

/** The class's own gallery if it names one, or else AKS's for the OS. */
export function galleryOf(context: Context, os: NodeOS, ownID: string | undefined): Gallery {
  const aks = AKS_GALLERIES[os.startsWith("Ubuntu") ? "ubuntu" : "azureLinux"];
  return (
    ownGallery(context, ownID ?? "") ??
    (context.settings.useSIG ? aksSharedGallery(context, aks) : communityGallery(context, aks))
  );
}
