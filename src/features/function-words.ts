const wordsOf = (text: string): string[] => text.split(/\s+/);

/** Articles, pronouns, prepositions, conjunctions and auxiliaries. Negations are absent: they can be a weak spot. */
const ENGLISH = wordsOf(`a an the this that these those such some any each every all both either other others another
  i me my mine myself we us our ours you your yours yourself he him his himself she her hers herself it its itself they
  them their theirs themselves one ones someone something anyone anything what which who whom whose when where why how
  whether whatever am is are was were be been being do does did done doing have has had having will would shall should
  can could may might must get gets got let let's i'm i've i'd i'll it's he's she's that's what's there's here's you're
  you've we're we've they're of in on at as by to for from with within into onto upon about over under between among
  through throughout during across along around against toward towards via per up down out off and or but so if then
  than because since while although though thus therefore hence however also too very just still yet even again there
  here now many much more most several following given please question hi hello thanks`);

/** These may open a phrase, as in "not working". Alone they name nothing that "a negation" does not. */
export const BARE_NEGATIONS = ["no", "not"];

const OTHER_LANGUAGES = [
  `der die das den dem des ein eine einen einem einer ich du er sie es wir ihr mich mir sich uns ihnen mein meine meinen
   meiner ist sind war bin hat habe haben wird werden wurde kann können muss soll und oder aber wenn dass ob als wie was
   wer wo wann warum welche in im an am auf aus bei mit nach von vom zu zum zur für über um auch noch so diese bitte`,
  `el la los las un una unos unas lo le les se me te nos yo tú él ella mi mis tu su sus este esta esto ese es son está
   están ser fue ha he han hay puedo puede y o pero si que qué como cómo cuando cuándo donde dónde cuál quién porque de
   del al en con por para sobre entre desde hasta muy más ya también`,
  `le la les un une des du de je tu il elle on nous vous ils me se mon ma mes son sa ses votre ce cet cette ces est sont
   suis être ai avez ont été peut et ou mais si que qui quoi quel quelle où quand comment pourquoi à au aux en dans sur
   avec pour par très plus aussi c'est j'ai qu'il d'un d'une`,
  `os as um uma eu você ele ela nós me se meu minha seu sua este esta isso é são está ser foi tem tenho há posso pode ou
   mas que qual quem como quando onde porque de do da dos das em na nos nas ao à com por para pelo pela muito mais já`,
  `il lo la gli le un uno una io tu lui lei noi mi ti si ci mio mia suo sua questo questa è sono essere ho ha hanno posso
   può ma se che chi cosa come quando dove perché quale di del della dei al alla da dal in nel nella con su per più anche`,
  `de het een ik je jij u hij zij ze wij we me mij mijn uw zijn dit dat deze die is ben was heb heeft hebben wordt kan
   moet en of maar als wat wie waar wanneer hoe waarom in op aan bij met naar van voor te uit om over ook nog er`,
  `я ты он она оно мы вы они меня мне мой моя его её их это этот эта как что кто где когда почему какой и или но а если
   чтобы в во на с со к у о об от до из за по для при был была было быть есть можно ли же бы так уже`,
  `的 了 是 在 我 你 您 他 她 它 我们 他们 我的 这 那 这个 那个 和 与 或 但 也 都 就 还 有 把 被 给 对 从 到 为 吗 呢 吧 啊 什么 怎么
   如何 为什么 哪 可以 能 会 要 请 一个 个`,
  `の は が を に へ と で も や か から まで より です ます した して する ある いる この その これ それ 私 何 どう ください て た だ な`,
  `का की के को में से पर ने और या है हैं था थी हो मैं मुझे मेरा मेरी आप हम यह वह इस उस क्या कैसे कब कहाँ क्यों कि भी तो एक लिए`,
  `في من إلى على عن مع أن إن أو ثم هذا هذه ذلك التي الذي هو هي أنا أنت نحن هل ماذا كيف متى أين لماذا كان قد كل`,
].map(wordsOf);

/** A language is in use when this share of its function words is. Only then is German "war" no longer English "war". */
const IN_USE = 1 / 3;

/** The test of whether a word can name a kind of text, among texts that use the words which `isUsed` accepts. */
export function contentTest(isUsed: (word: string) => boolean): (word: string) => boolean {
  const inUse = OTHER_LANGUAGES.filter((words) => words.filter(isUsed).length >= IN_USE * words.length);
  const functionWords = new Set([...ENGLISH, ...inUse.flat()]);
  return (word) =>
    !functionWords.has(word) &&
    !/^[\p{sc=Latin}\p{sc=Hiragana}]$/u.test(word) &&
    /^\\?[\p{L}\p{Extended_Pictographic}\p{Regional_Indicator}]/u.test(word);
}
