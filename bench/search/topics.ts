import { pick, type Random } from "../../src/numeric/random.ts";
import { terms } from "./world.ts";

export interface Topic {
  worker: string;
  items: string[];
}

/** Model-written. Each entry is a worker and three things to count, and no word stands twice. */
export const TOPICS: Topic[] = `
  beekeeper hives drones honeycombs; baker loaves bagels croissants; astronomer comets quasars nebulae;
  librarian novels atlases journals; pharmacist pills vials ointments; sailor knots buoys anchors;
  tailor buttons zips collars; gardener tulips seedlings bulbs; miner nuggets shafts pickaxes;
  banker cheques loans bonds; chemist beakers pipettes reagents; pilot flights runways parachutes;
  dentist molars fillings braces; plumber pipes valves washers; potter vases bowls glazes;
  farmer heifers bales piglets; fisher trout herring nets; jeweller rubies necklaces brooches;
  carpenter planks dowels hinges; electrician fuses sockets cables; florist roses bouquets wreaths;
  geologist fossils boulders crystals; historian scrolls treaties chronicles; lawyer contracts appeals verdicts;
  mechanic tyres pistons gaskets; nurse bandages syringes stretchers; painter canvases brushes easels;
  photographer lenses negatives tripods; programmer commits bugs functions; referee fouls penalties whistles;
  teacher essays pupils crayons; vintner barrels corks grapes; weaver looms shuttles rugs;
  zookeeper penguins lemurs giraffes; architect blueprints arches balconies; barber razors combs towels;
  blacksmith horseshoes anvils rivets; brewer kegs hops casks; butcher sausages steaks cutlets;
  cartographer maps contours compasses; cobbler soles laces heels; composer sonatas chords symphonies;
  courier parcels envelopes crates; diver corals snorkels pearls; firefighter hoses ladders hydrants;
  forester oaks saplings pines; glazier panes mirrors skylights; grocer melons turnips onions;
  hotelier suites pillows bookings; locksmith padlocks keys bolts; magician doves wands cards;
  mason bricks slabs chisels; meteorologist storms gusts barometers; optician spectacles frames monocles;
  poet sonnets stanzas rhymes; ranger trails campsites elk; sculptor statues busts plinths;
  shepherd ewes lambs fleeces; watchmaker springs dials cogs; zoologist beetles newts moths`
  .split(";")
  .map((entry) => entry.trim().split(" "))
  .map(([worker, ...items]) => ({ worker: worker!, items }));

const TEMPLATES = [
  "The WORKER counted FIRST ITEMS in the morning and SECOND more after lunch. How many ITEMS was that in all?",
  "Last year the WORKER recorded FIRST ITEMS, and this year another SECOND. What is the total for both years?",
  "One list kept by the WORKER shows FIRST ITEMS, and a second shows SECOND. How many do the lists show together?",
  "After noting FIRST ITEMS, the WORKER came across SECOND further ITEMS. What number should go in the report?",
  "An apprentice tallied FIRST ITEMS while the WORKER tallied SECOND others. Find the combined number of ITEMS.",
  "If the WORKER knows of FIRST ITEMS and hears about SECOND new ones, how many ITEMS does that make?",
];

const topicByWorker = new Map(TOPICS.map((topic) => [topic.worker, topic]));

export function writeRow({ worker, items }: Topic, random: Random): { question: string; answer: number } {
  const [first, second] = terms(random);
  const words: Record<string, unknown> = { WORKER: worker, ITEMS: pick(random, items), FIRST: first, SECOND: second };
  return {
    question: pick(random, TEMPLATES).replace(/[A-Z]{5,}/g, (slot) => String(words[slot])),
    answer: first + second,
  };
}

/** The topics that a text shows, in order. */
export function topicsIn(text: string): Topic[] {
  return text.split(/\W+/).flatMap((word) => topicByWorker.get(word) ?? []);
}
