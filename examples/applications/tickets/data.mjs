// Model-written tickets, put together by a seeded script.
import { dataset } from "../chance.mjs";

const REQUESTS = {
  billing: [
    "I was charged twice for the ITEM.",
    "The invoice for my ITEM shows the wrong address.",
    "My payment for the ITEM did not go through.",
    "Why is this month's bill higher than usual?",
  ],
  refund: [
    "I would like a refund for the ITEM.",
    "The ITEM is broken and I want my money back.",
    "Please reimburse me for the ITEM that I returned.",
    "The refund for my ITEM hasn't reached me.",
  ],
  shipping: [
    "My parcel with the ITEM has not arrived.",
    "When will the ITEM be delivered?",
    "The tracking number for my ITEM leads nowhere.",
    "The courier left my ITEM at the wrong house.",
  ],
  account: [
    "I cannot log in since yesterday.",
    "Please reset my password.",
    "How do I change my username?",
    "My profile still shows my old surname.",
  ],
  technical: [
    "The app crashes when I open the ITEM page.",
    "I get an error at the checkout.",
    "The site freezes when I search for a ITEM.",
    "The basket page is blank on my phone.",
  ],
  cancellation: [
    "Please cancel my order of the ITEM.",
    "I want to terminate my membership.",
    "How do I unsubscribe from the monthly box?",
    "Cancel my plan from next week.",
  ],
  other: ["Do you sell the ITEM in green?", "Are you open on Sundays?", "Do you have any jobs for students?"],
};
const FOREIGN = [
  {
    greetings: ["Hola,", "Buenos días,"],
    closings: ["Muchas gracias por su ayuda.", "Espero su respuesta.", "Un saludo."],
    billing: ["Me han cobrado dos veces este mes.", "La factura tiene una dirección equivocada."],
    refund: ["Quiero un reembolso por la lámpara.", "Llegó roto y quiero que me devuelvan el dinero."],
    shipping: ["Mi paquete todavía está en el almacén.", "¿Cuándo será la entrega de mi pedido?"],
    account: ["He olvidado mi contraseña.", "¿Cómo cambio mi nombre de usuario?"],
    technical: ["La aplicación se cierra sola.", "La pantalla se queda en blanco al pagar."],
    cancellation: ["Quiero darme de baja.", "Deseo anular mi suscripción."],
  },
  {
    greetings: ["Hallo,", "Guten Tag,"],
    closings: ["Vielen Dank im Voraus.", "Bitte melden Sie sich bald.", "Viele Grüße."],
    billing: ["Der Betrag wurde zweimal abgebucht.", "Auf der Rechnung steht eine falsche Adresse."],
    refund: ["Ich bitte um eine Erstattung für den Stuhl.", "Die Ware ist kaputt und ich will mein Geld zurück."],
    shipping: ["Mein Paket ist seit einer Woche unterwegs.", "Wann kommt meine Lieferung an?"],
    account: ["Ich habe mein Passwort vergessen.", "Wie ändere ich meinen Benutzernamen?"],
    technical: ["Die App stürzt beim Start ab.", "An der Kasse erscheint ein Fehler."],
    cancellation: ["Ich möchte mein Abo kündigen.", "Bitte beenden Sie meine Mitgliedschaft."],
  },
  {
    greetings: ["Bonjour,", "Madame, Monsieur,"],
    closings: ["Merci de votre aide.", "Dans l'attente de votre réponse.", "Cordialement."],
    billing: ["J'ai été débité deux fois.", "La facture porte une mauvaise adresse."],
    refund: ["Je souhaite un remboursement.", "Le produit est cassé, merci de me rembourser."],
    shipping: ["Mon colis est bloqué depuis lundi.", "Quelle est la date de livraison ?"],
    account: ["J'ai oublié mon mot de passe.", "Comment changer mon identifiant ?"],
    technical: ["Le site plante quand je paie.", "L'écran reste noir sur mon téléphone."],
    cancellation: ["Je veux résilier mon abonnement.", "Comment résilier mon contrat ?"],
  },
];
const DENIALS = {
  refund: ["I don't want a refund.", "I am not asking for my money back.", "No need to reimburse me."],
  cancellation: ["I do not want to cancel.", "No need to cancel anything."],
  billing: ["This is not about the invoice.", "I don't need a new bill."],
  account: ["I don't need a new password.", "It's not about my profile."],
};
const EARLIER = {
  billing: "Your invoice is attached.",
  refund: "We have issued your refund.",
  shipping: "Your parcel is on its way.",
  account: "Your password was changed.",
  cancellation: "Your trial has been cancelled.",
};
const CHAT = [
  "I have been shopping with you for about six years and have mostly been happy.",
  "My sister recommended you to me when we moved house in the spring.",
  "I tried to phone this morning but gave up after twenty minutes in the queue.",
  "We have had a very busy few weeks here, with visitors and building work.",
  "I looked through the help pages first and found little that applied to me.",
  "It was meant as a present for my father, who turns eighty this year.",
  "I usually order from my laptop at work, during the lunch break.",
  "Your colleague in the Leeds shop was very kind and told me to write here.",
  "I am away for work a lot, so writing suits me better than calling.",
  "Sorry if this is the wrong place to ask, but it was the only form I found.",
];
const ITEMS = ["kettle", "desk lamp", "backpack", "blender", "jacket", "monitor", "rug", "toaster", "tent", "bookcase"];
const GREETINGS = ["Hi,", "Hello,", "Dear team,", "Good morning,", ""];
const CLOSINGS = ["Thanks.", "Please help.", "Kind regards.", "It is urgent!", "Thank you in advance.", ""];

function writeTicket({ pick, chance, between, several }) {
  const label = pick(Object.keys(REQUESTS));
  const another = (topics) => topics[pick(Object.keys(topics).filter((topic) => topic !== label))];
  const order = chance(0.5) ? `#${between(10000, 99999)}` : "";
  const columns = { label, channel: pick(["email", "chat", "form"]), plan: pick(["free", "free", "plus", "business"]) };
  const ticket = (parts, before = "") => ({ question: before + parts.filter(Boolean).join(" "), ...columns });
  const routed = label !== "other";
  if (routed && chance(0.09)) {
    const language = pick(FOREIGN);
    const parts = [pick(language.greetings), pick(language[label]), order, pick(language.closings)];
    return { row: ticket(parts), bugs: { "other languages": true } };
  }
  const request = pick(REQUESTS[label]).replace("ITEM", pick(ITEMS));
  const buried = routed && chance(0.08);
  const denial = chance(0.07) ? pick(another(DENIALS)) : "";
  const quote = chance(0.06) ? `> On ${between(1, 28)} May, the shop wrote:\n> ${another(EARLIER)}\n\n` : "";
  // Some long tickets come to the point at once, and so are sorted well.
  const before = buried ? between(6, 8) : between(0, 1);
  const chat = several(CHAT, before + (!buried && chance(0.03) ? 6 : between(0, 1)));
  const parts = [
    pick(GREETINGS),
    denial,
    ...chat.slice(0, before),
    request,
    order,
    ...chat.slice(before),
    pick(CLOSINGS),
  ];
  return { row: ticket(parts, quote), bugs: { "long tickets": buried, negation: denial, "quoted emails": quote } };
}

export const makeData = (seed) => dataset("tickets", writeTicket, seed);
