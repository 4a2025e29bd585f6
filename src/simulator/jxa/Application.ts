/** `Application(...)`: specifiers as the callable objects that JXA hands to scripts. */
import { readContent } from "../app/Compose.ts";
import { BAD_INDEX, MailError, NO_SUCH_OBJECT, refuse } from "../app/Errors.ts";
import { sendEvent } from "../app/Events.ts";
import type { Mail } from "../app/Mail.ts";
import { type Command, COMMANDS, CONSTRUCTORS } from "../dictionary/Commands.ts";
import { type Entity, entity, fieldsArgument, isEntity, type Value } from "../dictionary/Model.ts";
import { type EventKind, isObject } from "../Switches.ts";
import type { Realm } from "./Realm.ts";
import {
  assign,
  CLASSES,
  collection,
  count,
  describe,
  evaluate,
  isList,
  lookUp,
  single,
  type Specifier,
} from "./Specifier.ts";

const rootOf = (app: Specifier["app"], object: Entity): Specifier => ({
  app,
  kind: object.kind,
  step: { type: "object", entity: object },
});

export const applicationFunction = (mail: Mail, { guard, builtins }: Realm) => {
  const specifiers = new WeakMap<object, Specifier>();
  const specifierOf = (value: unknown) =>
    (typeof value === "function" ? specifiers.get(value) : undefined) ?? refuse("An object specifier is needed here.");

  const send = <Result>(kind: EventKind, specifier: Specifier, work: () => Result) =>
    sendEvent(mail, { to: specifier.app, kind, target: describe(specifier) }, work);

  const toScript = (value: Value, app: Specifier["app"]): unknown => {
    if (isList(value)) return builtins.Array.from(value, (one) => toScript(one, app));
    if (value instanceof Date) return new builtins.Date(value.getTime());
    if (!isEntity(value)) return value;
    return value.kind === "richText" ? readContent(value.data) : expose(rootOf(app, value));
  };

  const exists = (specifier: Specifier) =>
    send("get", specifier, () => {
      try {
        return evaluate(specifier, mail) !== null;
      } catch (error) {
        if (error instanceof MailError && [NO_SUCH_OBJECT, BAD_INDEX].includes(error.number)) return false;
        throw error;
      }
    });

  const push = (specifier: Specifier, item: unknown) => {
    const { step } = specifierOf(item);
    if (step.type !== "new") return refuse("Only what a constructor made can be pushed.");
    step.pushed = send("make", specifier, () => collection(specifier, mail).push(step.made));
  };

  const perform = (root: Specifier, name: string, command: Command, args: ReadonlyArray<unknown>) => {
    const [subject, named, ...extra] = command.hasSubject ? args : [undefined, ...args];
    if (extra.length > 0) refuse(`${name} was given too many arguments.`);
    const fields = fieldsArgument(named, name, command.fields);
    const resolve = (value: unknown) => single(specifierOf(value), mail);
    const target = typeof subject === "function" ? specifierOf(subject) : root;
    if (name === "delete" && target.step.type === "elements")
      return send("delete", target, () => collection(target, mail).deleteAll());
    const result = send(command.event, target, () => command.run({ mail, subject, fields, resolve }) ?? undefined);
    // A send that Mail ignores still reports success.
    return toScript(command.event === "send" ? (result ?? true) : result, root.app);
  };

  const listMember = (of: Specifier, name: string): unknown => {
    const { app, kind } = of;
    if (/^\d+$/.test(name)) return expose({ app, kind, step: { type: "index", of, key: name } });
    switch (name) {
      case "length":
        return send("get", { app, kind, step: { type: "property", of, name } }, () => count(of, mail));
      case "byId":
      case "byName":
        return guard((key: unknown) => expose({ app, kind, step: { type: name, of, key } }));
      case "at":
        return guard((index: unknown) =>
          index === -1 ? expose({ app, kind, step: { type: "last", of } }) : refuse("Only at(-1) is known to work."),
        );
      case "whose":
        return guard((test: unknown) =>
          isObject(test) ? expose({ app, kind, step: { type: "whose", of, test } }) : refuse("whose takes an object."),
        );
      case "push":
        return guard((item: unknown) => push(of, item));
      default:
        return undefined;
    }
  };

  const applicationMember = ({ app }: Specifier, name: string): unknown => {
    if (name === "running") return guard(() => app === "System Events" || mail.state.running);
    if (app !== "Mail" || !CONSTRUCTORS.includes(name)) return undefined;
    return guard((fields: unknown = {}) => {
      const made = { className: name, fields: isObject(fields) ? { ...fields } : refuse(`${name} takes an object.`) };
      return expose({
        app,
        kind: name === "OutgoingMessage" ? "outgoingMessage" : undefined,
        step: { type: "new", made },
      });
    });
  };

  const member = (of: Specifier, self: unknown, name: string): unknown => {
    const { app, kind, step } = of;
    const definition = kind && CLASSES[kind];
    const isApplication = kind === "application" || kind === "systemEvents";
    if (lookUp<unknown>(definition?.properties, name))
      return expose({ app, kind: lookUp(definition?.leadsTo, name), step: { type: "property", of, name } });
    const elements = lookUp<Pick<Specifier, "kind">>(definition?.elements, name);
    if (elements) return expose({ app, kind: elements.kind, step: { type: "elements", of, name } });

    const command = lookUp(COMMANDS[app], name);
    if (command && (isApplication || command.hasSubject))
      return guard((...args: ReadonlyArray<unknown>) =>
        perform(of, name, command, isApplication ? args : [self, ...args]),
      );
    if (name === "exists" && !isApplication) return guard(() => exists(of));

    const isMany = step.type === "elements" || step.type === "whose";
    const found = isMany ? listMember(of, name) : isApplication ? applicationMember(of, name) : undefined;
    return found ?? refuse(`${describe(of) || app} has no ${name} that a real Mac is known to support.`);
  };

  const expose = (specifier: Specifier): object => {
    const exposed: object = new Proxy(() => {}, {
      get: guard((_: unknown, name: string | symbol) => member(specifier, exposed, String(name))),
      set: guard((_: unknown, name: string | symbol, value: unknown) => {
        const property: Specifier = { ...specifier, step: { type: "property", of: specifier, name: String(name) } };
        const given = () => (typeof value === "function" ? single(specifierOf(value), mail) : value);
        send("set", property, () => assign(single(specifier, mail), String(name), given(), mail));
        return true;
      }),
      apply: guard((_: unknown, __: unknown, args: ReadonlyArray<unknown>) => {
        if (args.length > 0) refuse(`${describe(specifier)} takes no arguments.`);
        return toScript(send("get", specifier, () => evaluate(specifier, mail)) ?? null, specifier.app);
      }),
    });
    specifiers.set(exposed, specifier);
    return exposed;
  };

  return guard((name: unknown) => {
    if (name === "com.apple.mail" || name === "Mail") return expose(rootOf("Mail", entity("application", undefined)));
    if (name === "com.apple.systemevents" || name === "System Events")
      return expose(rootOf("System Events", entity("systemEvents", undefined)));
    return refuse("Only Mail and System Events are simulated.");
  });
};
