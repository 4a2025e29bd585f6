/** Wires the services of one instance together. */
import * as Effect from "effect/Effect";
import * as Layer from "effect/Layer";
import { homedir } from "node:os";
import * as Osascript from "./automation/Osascript.ts";
import * as ScriptRunner from "./automation/ScriptRunner.ts";
import * as LiveBridge from "./bridge/LiveBridge.ts";
import type { MailBridge } from "./bridge/MailBridge.ts";
import { type GivenSettings, Settings, type SettingsValues } from "./domain/Settings.ts";
import { decodeSettings } from "./domain/SettingsSchema.ts";
import * as Journal from "./journal/Journal.ts";
import * as Policy from "./safety/SafetyPolicy.ts";
import * as StoreSearch from "./search/StoreSearch.ts";
import * as MailStore from "./store/MailStore.ts";
import type { MailServices } from "./tools/Catalog.ts";

/** The bridge to Mail with the services behind it, which the commands use too. */
export const bridgeOver = (osascript: typeof Osascript.layer) =>
  LiveBridge.layer.pipe(
    Layer.provideMerge(StoreSearch.layer),
    Layer.provideMerge([MailStore.layer, Layer.provide(ScriptRunner.layer, osascript)]),
  );

// Fresh, since two instances that are built from the same layers must share nothing.
const assemble = <Provided, E, R>(settings: SettingsValues, parts: Layer.Layer<Provided, E, R>) =>
  Layer.fresh(Layer.provideMerge(Layer.merge(parts, Journal.layer), Layer.succeed(Settings, settings)));

/** The product's own services, for the commands. */
export const servicesLayer = (settings: SettingsValues, osascript = Osascript.layer) =>
  assemble(settings, Layer.merge(bridgeOver(osascript), Policy.layer));

/** The bridge to the real Mail, for a host that wraps it. */
export const liveBridge: Layer.Layer<MailBridge, never, Settings> = bridgeOver(Osascript.layer);

export interface Options<PolicyError = never, PolicyNeeds = never, BridgeError = never, BridgeNeeds = never> {
  readonly settings?: GivenSettings;
  /** Replaces the safety profile. The attachment check, journal, duplicate guard and timeouts stay. */
  readonly policy?: Layer.Layer<Policy.SafetyPolicy, PolicyError, PolicyNeeds>;
  readonly bridge?: Layer.Layer<MailBridge, BridgeError, BridgeNeeds>;
}

/** One instance: all that the tools need. Building it opens nothing and runs no script. */
export const layer = <PolicyError = never, PolicyNeeds = never, BridgeError = never, BridgeNeeds = never>(
  options: Options<PolicyError, PolicyNeeds, BridgeError, BridgeNeeds> = {},
): Layer.Layer<MailServices, PolicyError | BridgeError, Exclude<PolicyNeeds | BridgeNeeds, Settings>> => {
  const policy: Layer.Layer<Policy.SafetyPolicy, PolicyError, PolicyNeeds | Settings> = options.policy ?? Policy.layer;
  const bridge: Layer.Layer<MailBridge, BridgeError, BridgeNeeds | Settings> = options.bridge ?? liveBridge;
  return Layer.unwrap(
    Effect.gen(function* () {
      const settings = decodeSettings(homedir(), options.settings ?? {});
      for (const warning of settings.warnings) yield* Effect.logWarning(warning);
      return assemble(settings, Layer.merge(bridge, policy));
    }),
  );
};
