import { cloudReasons } from "@joiner/apis";
import type { NodeClasses, NodeImage } from "../../node-classes.ts";
import { unlessAbsent } from "../arm/errors.ts";
import { SharedLookup } from "../arm/shared-lookup.ts";
import { CLASS_ANNOTATIONS } from "../classes/annotations.ts";
import { deliveredClass } from "../classes/delivery.ts";
import type { Context } from "../context.ts";
import { digestOf } from "../digest.ts";
import { checkLifetime } from "../options.ts";
import { nodeOSOf } from "../sizes/index.ts";
import { type Definition, definitionsOf } from "./definitions.ts";
import { galleryOf, isCommunityImage } from "./galleries.ts";
import { chooseVersion, type ImageVersion, withEarlier } from "./versions.ts";

export function imageResolver(context: Context): NodeClasses["images"] {
  const lists = new SharedLookup<ImageVersion[]>(context.clock, checkLifetime(context.settings));

  return async (given, { kubernetesVersion, advance }, signal) => {
    const delivered = deliveredClass(given);
    if (!delivered.ok) return delivered;
    const { nodeClass, extras } = delivered;
    const os = nodeOSOf(nodeClass, kubernetesVersion);
    const gallery = galleryOf(context, os, extras.imageGallery);
    if (nodeClass.spec.fipsMode === "FIPS" && isCommunityImage(gallery.id)) {
      return {
        ok: false,
        reason: cloudReasons.sharedGalleryRequiredForFIPS({ annotation: CLASS_ANNOTATIONS.imageGallery }),
      };
    }

    // Whoever edits a class, or waits for a window to open, expects to see what the gallery holds now.
    const occasion = digestOf({ advance, generation: given.metadata.generation, extras });

    async function resolve({ name, requirements }: Definition): Promise<NodeImage[]> {
      const prefix = `${gallery.id}/images/${name}/versions/`;
      const current = given.status?.images?.find(({ id }) => id.startsWith(prefix))?.id.slice(prefix.length);
      const pinned = extras.imageVersion;
      if (current !== undefined && (pinned === undefined ? !advance : pinned === current)) {
        return [{ id: prefix + current, requirements }];
      }
      const lookUp = (
        key: string,
        read: (shared: AbortSignal) => Promise<ImageVersion[]>,
      ): Promise<ImageVersion[]> =>
        lists.get(
          prefix + key + occasion,
          signal,
          async (shared) => (await unlessAbsent(read(shared))) ?? [],
        );
      const listed = await lookUp("", (shared) => gallery.versions(name, shared));
      // An image that drops out of the status drifts its nodes, which one empty answer must not cause.
      if (listed.length === 0 && current !== undefined)
        throw new Error(`Azure lists no versions of the image ${name}`);
      // Nor must a list that is stale or cut short, so a version that it lacks is asked for by name.
      const wanted = pinned ?? current;
      const unlisted =
        wanted === undefined || listed.some((one) => one.name === wanted)
          ? []
          : await lookUp(wanted, async (shared) => (await gallery.version?.(name, wanted, shared)) ?? []);
      const versions = [...listed, ...unlisted];
      const version = chooseVersion(
        gallery.hidesEarlier ? withEarlier(versions, [pinned, current]) : versions,
        { pinned, wait: extras.imageWait, current },
        context.clock.now(),
      );
      return version === undefined ? [] : [{ id: prefix + version, requirements }];
    }

    const images = (await Promise.all(definitionsOf(nodeClass, os).map(resolve))).flat();
    if (images.length > 0) return { ok: true, images };
    const pin =
      extras.imageVersion === undefined
        ? ""
        : ` at the version ${extras.imageVersion} that ${CLASS_ANNOTATIONS.imageVersion} names`;
    return { ok: false, reason: cloudReasons.imagesNotFound({ wanted: `${os} in ${gallery.id}${pin}` }) };
  };
}
