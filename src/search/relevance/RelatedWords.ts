/** English words that someone may remember in place of each other, and that stemming does not bring together. */
import { groupBy } from "../../domain/Groups.ts";
import { stem } from "../Stem.ts";

/** Everyday words only: a rare one tends to be remembered as it was. */
const SYNONYMS = `
  buy purchase acquire, cheap inexpensive affordable, expensive costly pricey, price cost fee charge,
  money cash funds, salary wage pay, invoice bill, refund reimburse repay, discount rebate bargain, rent lease,
  loan mortgage credit, rich wealthy millionaire, profit earnings revenue income, stock share,
  company firm business corporation, boss manager supervisor, employee staff worker, colleague coworker,
  customer client, vendor supplier seller, shop store retailer, job position career, hire recruit employ,
  layoff redundancy fired, resign quit, resume cv, bankrupt insolvent, merger takeover acquisition,
  contract agreement deal, quote estimate, advert advertisement, delivery shipment shipping, parcel package,
  meeting appointment, conference convention summit, talk speech lecture presentation, postpone delay reschedule,
  holiday vacation, trip travel journey, plane aircraft airplane aeroplane jet, car vehicle automobile,
  truck lorry van, bike bicycle, taxi cab, boat ship, train rail railway, road street highway, petrol gasoline fuel,
  hotel accommodation, house home, apartment flat, town city village, country nation, sea ocean, beach seaside coast,
  mountain hill, forest woods, garden yard, rubbish trash garbage junk, toilet bathroom lavatory, kid child children,
  baby infant toddler, teen teenager youth, mother mom mum, father dad, wife husband spouse,
  woman women lady female girl, man men guy male, friend buddy pal, wedding marriage, dead death die, kill murder,
  doctor physician, hospital clinic, ill sick disease illness, medicine drug medication pill, injury hurt wound,
  cure treatment therapy, food meal dinner, beer pint ale, pub bar, dog puppy, cat kitten, animal creature,
  university college campus, teacher professor tutor, student pupil, exam test, study research, scientist researcher,
  book novel, author writer, article story essay, newspaper magazine journal, journalist reporter, film movie,
  tv television, song music tune, picture photo image photograph, sound audio, contest competition, prize award,
  joke humor humour funny, quiz trivia puzzle, survey poll questionnaire, lawyer attorney solicitor,
  lawsuit sue litigation, law legislation statute, illegal unlawful, ban prohibit forbid outlaw, allow permit,
  police cop, jail prison, steal theft thief rob, scam fraud hoax, fake forge bogus counterfeit,
  protest demonstrator protester, election vote, army military soldier troops, gun weapon firearm, bomb explosive,
  spy surveillance, secret confidential, danger risk hazard threat, accident crash collision,
  disaster catastrophe emergency, alien extraterrestrial ufo, electricity power energy, computer pc machine,
  laptop notebook, phone telephone, mobile cellphone cellular, screen monitor display, disk disc drive, memory ram,
  wifi wireless, internet web online, website site, blog weblog, program software application app, folder directory,
  font typeface, password passphrase, settings preferences options configuration, manual documentation docs guide,
  tutorial howto, bug defect flaw, vulnerability hole exploit, virus worm malware, error failure fault,
  problem trouble issue, fix repair mend, delete remove erase uninstall, update upgrade, change modify alter,
  build compile, install setup, start begin launch, stop halt, end finish complete, restart reboot, hang freeze,
  disable deactivate, enable activate, block filter, copy duplicate clone, split divide separate, merge combine join,
  choose select pick, search lookup, check verify confirm, reply answer respond response, ask question request,
  help assist, advice tip suggestion recommendation, suggest propose recommend, explain describe,
  complain complaint grumble, apologize apology sorry, thanks grateful, warn alert advisory,
  argue argument debate dispute, reject refuse decline deny, accept approve, need require, discover find,
  invent invention, increase rise raise, decrease reduce cut drop, big large huge giant biggest largest,
  small little tiny smallest, fast quick rapid speed, slow sluggish, easy simple, difficult hard,
  wrong incorrect mistake, strange weird odd bizarre, smart clever intelligent, stupid dumb, angry annoyed furious,
  happy glad pleased, afraid scared fear, old ancient, quiet silent, loud noisy, hot heat warm, cold cool,
  safe secure, famous celebrity, autumn fall, yearly annual, america usa, britain uk england`;

const IRREGULAR_FORMS = `
  arise arose arisen, beat beaten, begin began begun, bend bent, bite bitten, bleed bled, blow blew blown,
  break broke broken, breed bred, bring brought, build built, burn burnt, buy bought, catch caught,
  choose chose chosen, deal dealt, die dying, dig dug, draw drew drawn, dream dreamt, drink drank drunk,
  drive drove driven, eat ate eaten, fall fell fallen, feed fed, feel felt, fight fought, find found, flee fled,
  fly flew flown flies, forbid forbade forbidden, forget forgot forgotten, forgive forgave forgiven,
  freeze froze frozen, give gave given, grow grew grown, hang hung, hear heard, hide hid hidden, hold held,
  keep kept, lay laid, lead led, learn learnt, leave left, lend lent, lie lying, light lit, lose lost loss,
  mean meant, meet met, mistake mistook mistaken, pay paid payment, rebuild rebuilt, rewrite rewrote rewritten,
  ride rode ridden, ring rang rung, rise rose risen, run ran, seek sought, sell sold sale, send sent,
  shake shook shaken, shoot shot, show shown, shrink shrank shrunk, sing sang sung, sink sank sunk, sit sat,
  sleep slept, speak spoke spoken, spell spelt, spend spent, spin spun, stand stood, steal stole stolen, stick stuck,
  strike struck, swear swore sworn, swim swam swum, teach taught, tear tore torn, tell told, think thought,
  throw threw thrown, understand understood, wake woke woken, wear wore worn, win won, withdraw withdrew withdrawn,
  write wrote written, child children, foot feet, half halves, knife knives, life lives, man men, mouse mice,
  person people, shelf shelves, thief thieves, tooth teeth, wife wives, wolf wolves, woman women, analysis analyses,
  crisis crises, criterion criteria, index indices, virus viruses, bus buses`;

const groupsByStem = () =>
  groupBy(
    `${SYNONYMS},${IRREGULAR_FORMS}`.split(",").flatMap((group) => {
      const words = group.trim().split(" ");
      return words.map((word) => ({ word, words }));
    }),
    ({ word }) => stem(word),
  );

let groups: ReturnType<typeof groupsByStem> | undefined;

/** For a word in lower case, with any ending. A word that has any is among them itself. */
export const wordsRelatedTo = (word: string): ReadonlyArray<string> =>
  (groups ??= groupsByStem()).get(stem(word))?.flatMap(({ words }) => words) ?? [];
