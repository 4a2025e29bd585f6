/** Sets the sender. Mail can ignore that without a word; the window's From pop-up is then the only other way. */
import { elementAt, type Elements, type JxaOutgoing } from "../lib/Jxa.ts";
import { poll } from "../lib/Polling.ts";
import { ErrorNumber } from "../lib/Protocol.ts";
import { errorNumberOf, type Session } from "../lib/Session.ts";
import { bareAddress, show } from "./OutgoingMessage.ts";

interface Clickable {
  click(): void;
}

interface PopUpButton extends Clickable {
  readonly menus: Elements<{ readonly menuItems: Elements<Clickable> & { name(): Array<string | null> } }>;
}

interface ByName<Element> {
  byName(name: string): Element;
}

interface SystemEvents {
  readonly processes: ByName<{ readonly windows: ByName<{ readonly popUpButtons: Elements<PopUpButton> }> }>;
  keyCode(code: number): void;
}

declare const Application: (name: "System Events") => SystemEvents;

const ESCAPE_KEY = 53;
const WINDOW_MILLIS = 500;
const MENU_MILLIS = 250;
const TAKES_EFFECT_MILLIS = 1000;

export type SenderProblem = "ignored" | "no-accessibility" | "no-automation";

const holdsAddress = (title: string | null, address: string) =>
  (title ?? "")
    .toLowerCase()
    .split(/[\s<>(),\u2013\u2014\p{Cf}]+/u)
    .includes(address);

const pickInPopUp = (session: Session, windowName: string, address: string): void => {
  const events = Application("System Events");
  const buttons = events.processes.byName("Mail").windows.byName(windowName).popUpButtons;
  // Their order depends on the user's settings, and their labels on the language.
  for (let position = 0, count = buttons.length; position < count; position++) {
    const button = elementAt(buttons, position);
    button.click();
    session.wait(MENU_MILLIS);
    const { menuItems } = elementAt(button.menus, 0);
    const item = menuItems.name().findIndex((title) => holdsAddress(title, address));
    if (item >= 0) return elementAt(menuItems, item).click();
    events.keyCode(ESCAPE_KEY);
  }
};

/** `sender` is `Full Name <address>`. Undefined once Mail reports that address. */
export const setSender = (session: Session, outgoing: JxaOutgoing, sender: string): SenderProblem | undefined => {
  const address = bareAddress(sender);
  const isSet = () => poll(session, TAKES_EFFECT_MILLIS, () => bareAddress(outgoing.sender()) === address, Boolean);
  outgoing.sender = sender;
  if (isSet()) return undefined;

  show(outgoing);
  session.mail.activate();
  session.wait(WINDOW_MILLIS);
  const windowName = outgoing.subject() ?? "";
  try {
    pickInPopUp(session, windowName, address);
  } catch (error) {
    const number = errorNumberOf(error);
    if (number === ErrorNumber.notPermitted || number === ErrorNumber.notAskedYet) return "no-automation";
    if (number === ErrorNumber.noAccessibility || number === ErrorNumber.badIndex) return "no-accessibility";
    // No window has that name, as when the subject is empty.
    if (number !== ErrorNumber.noSuchObject) throw error;
  }
  return isSet() ? undefined : "ignored";
};
