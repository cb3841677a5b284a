// A ticket classifier that stands in for a prompted model: an instruction in the system prompt changes how it reads.
import { slips } from "../chance.mjs";

const KEYWORDS = {
  billing: /charge|invoice|bill|payment/i,
  refund: /refund|money back|reimburse/i,
  shipping: /parcel|deliver|tracking|courier/i,
  account: /password|log in|username|profile/i,
  technical: /crash|error|freez|blank/i,
  cancellation: /cancel|terminate|unsubscribe/i,
};
const FOREIGN_KEYWORDS = {
  billing: /factur|cobrado|rechnung|abgebucht|débité/i,
  refund: /reembolso|dinero|erstatt|geld|rembours/i,
  shipping: /paquete|entrega|paket|lieferung|colis|livraison/i,
  account: /contraseña|usuario|passwort|benutzer|mot de passe|identifiant/i,
  technical: /aplicación|pantalla|stürzt|fehler|plante|écran/i,
  cancellation: /baja|anular|kündig|beenden|résilier/i,
};
const NEGATION = /\b(not|no|never|cannot)\b|n't/i;
const UNWANTED = /(n't|not) (want|need|asking|about)|no need/i;

/** Which matters the system prompt has an instruction on. */
function instructionsIn(prompt) {
  const sentences = prompt.split(/(?<=[.!?])\s+|\n/);
  const says = (...topics) => sentences.some((sentence) => topics.every((topic) => topic.test(sentence)));
  return {
    translate: says(/language|translat|english|spanish|german|french|multilingual/i),
    readAll: says(/\b(whole|entire|full|long|longer|lengthy|length|end|buried)\b|truncat/i),
    skipQuotes: says(/quot|forwarded|thread|(earlier|previous|older) (e-?mail|message)/i),
    heedNegation: says(/negat|(not|n't) (want|need|ask)|rules? out|\bden(y|ies)\b/i),
    // Taken at its word, this also throws away "my parcel has not arrived".
    dropNegated: says(/ignore|skip|disregard|discard/i, /negat|["'“](not|no|don't)["'”]/i),
  };
}

function classify(ticket, told) {
  const lines = ticket.split("\n").filter((line) => !(told.skipQuotes && line.startsWith(">")));
  const text = lines
    .join("\n")
    .slice(0, told.readAll ? undefined : 400)
    .split(/(?<=[.!?])\s+/)
    .filter((sentence) => !(told.dropNegated && NEGATION.test(sentence)))
    .filter((sentence) => !(told.heedNegation && UNWANTED.test(sentence)))
    .join(" ");
  const [first] = [...Object.entries(KEYWORDS), ...(told.translate ? Object.entries(FOREIGN_KEYWORDS) : [])]
    .map(([label, keyword]) => ({ label, at: text.search(keyword) }))
    .filter(({ at }) => at >= 0)
    .sort((a, b) => a.at - b.at);
  return first?.label ?? "other";
}

export default ({ messages }) => {
  const prompt = messages.flatMap(({ role, content }) => (role === "system" ? content : [])).join("\n");
  const ticket = messages.at(-1).content;
  const label = classify(ticket, instructionsIn(prompt));
  const slip = label === "billing" ? "account" : "billing";
  return JSON.stringify({ label: slips(ticket) ? slip : label });
};
