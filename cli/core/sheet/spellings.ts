// What spreadsheet programs and exports write for a Boolean, an error, a missing value or a month, in their languages.

const NOT_ASCII = /[^\0-\x7f]/;

/** The same for two texts that differ only by case, Unicode form, or what AutoCorrect does to quotes and dashes. */
export function fold(text: string): string {
  if (!NOT_ASCII.test(text)) return text.toLowerCase().replace(/\s+/g, " ");
  const cased = text.normalize("NFKC").toLowerCase().toUpperCase().toLowerCase().normalize("NFKC");
  return cased
    .replace(/[‘’‚]/g, "'")
    .replace(/[“”„]/g, '"')
    .replace(/[‐-—−]/g, "-")
    .replace(/[\u00ad\u200b\u2060]/g, "")
    .replace(/\s+/g, " ");
}

/** The same for two texts that differ only by case, punctuation, spacing or accents. */
export function letters(text: string): string {
  if (!NOT_ASCII.test(text)) return text.toLowerCase().replace(/[^a-z0-9]/g, "");
  return fold(text)
    .normalize("NFD")
    .replace(/[^\p{L}\p{N}]/gu, "");
}

const UMLAUTS: Readonly<Record<string, string>> = { ä: "ae", ö: "oe", ü: "ue", å: "aa", ø: "oe", æ: "ae" };
const STROKED: Readonly<Record<string, string>> = { ø: "o", ł: "l", đ: "d" };
/** Between words, or between a word and a number. Between two digits they are part of the value: `1-5` is not `15`. */
const WORD_BREAKS = /(?<=\p{L})[\s_.,'-]+(?=[\p{L}\p{N}])|(?<=\p{N})[\s_.,'-]+(?=\p{L})/gu;

/**
 * Two texts share one of these if they are the same words, but for accents, what separates the words, quotes around
 * them or punctuation after them. Signs count, unlike in `letters`: `A+` is not `A-`, and `<5` is not `>5`.
 */
export function looseSpellings(text: string): string[] {
  const bare = fold(text)
    .replaceAll("&amp;", "&")
    .replace(/^["'`«= ]+|(?:(?<!["'`».,;: ])["'`».,;: ]+|_x000d_)$/g, "");
  const spelledOut = bare.replace(/[äöüåøæ]/g, (letter) => UMLAUTS[letter] ?? letter);
  return [...new Set([bare, spelledOut])]
    .map((each) => each.replace(/[øłđ]/g, (letter) => STROKED[letter] ?? letter).normalize("NFD"))
    .map((each) => each.replace(/(?<=[a-zα-ω])[\u0300-\u036f]+/g, "").replace(WORD_BREAKS, ""))
    .filter((each) => each !== "");
}

function words(text: string): string[] {
  return text.trim().split(/\s+/);
}

const TRUE_WORDS = words(`true wahr vrai verdadero verdadeiro vero waar sant sand sann tosi prawda pravda igaz doğru
  adevărat cert benar tõene истина істина αληθες αληθης 真 참`);
const FALSE_WORDS = words(`false falsch faux falso onwaar falskt falsk usann epätosi fałsz nepravda hamis yanlış
  fals salah väär ложь хибність ψευδες ψευδης 假 偽 거짓`);
const YES_WORDS = words("yes y t 1 1.0 ja oui sí sì si sim tak ano igen kyllä evet да");
const NO_WORDS = words("no n f 0 0.0 nein non não nee nej nei nie ne nem ei hayır нет");

function meanings(yes: readonly string[], no: readonly string[]): ReadonlyMap<string, boolean> {
  return new Map([
    ...yes.map((word) => [fold(word), true] as const),
    ...no.map((word) => [fold(word), false] as const),
  ]);
}

const LOGICAL_VALUES = meanings(TRUE_WORDS, FALSE_WORDS);
const BOOLEANS = meanings([...TRUE_WORDS, ...YES_WORDS], [...FALSE_WORDS, ...NO_WORDS]);

/** What a spreadsheet program means by the text, if it is its own word for `TRUE` or `FALSE`. */
export function logicalValue(text: string): boolean | undefined {
  return LOGICAL_VALUES.get(fold(text));
}

/** What a program or a person means by the text, if it is a word for yes or no. */
export function booleanOf(text: string): boolean | undefined {
  return BOOLEANS.get(text) ?? BOOLEANS.get(fold(text));
}

/** Nearly every error, in every language, is capitals between `#` and `!` or `?`. The rest are listed. */
const ERROR_VALUES = [
  /^#[¡¿]?[\p{Lu}\p{Lo}][\p{L}\p{M}0/._ ]*[!?]$/u,
  /^#\p{Lu}{1,2}\/\p{Lu}{1,4}(?: .*)?$/u,
  /^#(?:NV|NA|ND|YOK|HIÁNYZIK|NEDOSTUPNÝ|ERROR|Error|Fehler|Deleted|\p{Lu}+(?:_\p{Lu}+)+)$/u,
  /^#(?:n\/a|n\.a\.|div\/0!?|(?:value|ref|num|null)!|name\?)$/i,
  /^#(?:VALUE|REF|NAME|NUM|NULL)$/,
  /^#{3,}$/,
];
/** LibreOffice numbers its own errors. */
const NUMBERED_ERROR =
  /^(?:Err|Error|Errore|Erreur|Erro|Fehler|Fout|Fel|Feil|Fejl|Virhe|Błąd|Chyba|Hiba|Hata|Ошибка)\s?:\s?5\d\d$/;

export function isErrorValue(text: string): boolean {
  if (text.startsWith("#")) return ERROR_VALUES.some((pattern) => pattern.test(text));
  return text.includes(":") && NUMBERED_ERROR.test(text);
}

const EXPORTED_NULL = /^(?:NULL|null|\\N|NaN|nan|NaT|undefined|[<([](?:NULL|null|Null|NA|nil|blank|empty)[>)\]])$/;
const TYPED_NULL =
  /^(?:null|nil|nan|none|n\/?a|n\/[dv]|[nk]\. ?[adv]\.?|missing|blank|empty|unknown|tb[cd]|loading\.{3}|\((?:none|blanks|leer|vide|vuoto|en blanco)\)|[-–—?.]{1,3})$/i;

/** A database or a data frame writes this for a missing value, and nobody means it as a text. */
export function isExportedNull(text: string): boolean {
  return EXPORTED_NULL.test(text);
}

/** This often stands for a missing value, but can be a text too: `NA` is also Namibia. */
export function mayMeanMissing(text: string): boolean {
  return TYPED_NULL.test(text);
}

export function isDittoMark(text: string): boolean {
  return /^(?:["”“„〃]|''|-"-|ditto|dito)$/i.test(text);
}

const MONTH_NAMES = [
  "january januar jänner janvier enero gennaio janeiro januari stycznia styczeń leden ocak tammikuu января январь ianuarie siječnja січня jaanuar sausio ιανουαρίου",
  "february februar février febrero febbraio fevereiro februari lutego luty únor şubat helmikuu февраля февраль veljače лютого veebruar vasario φεβρουαρίου",
  "march märz mrz mars marzo março maart mrt marts marca marzec březen maaliskuu марта ožujka березня kovo μαρτίου",
  "april avril abril aprile kwietnia kwiecień duben nisan huhtikuu апреля апрель travnja квітня balandžio απριλίου",
  "may mai mayo maggio maio mei maja květen mayıs toukokuu мая май svibnja травня gegužės μαΐου",
  "june juni juin junio giugno junho czerwca czerwiec červen čvn haziran kesäkuu июня июнь iunie червня juuni birželio ιουνίου",
  "july juli juillet julio luglio julho lipca lipiec červenec čvc temmuz heinäkuu июля июль iulie липня juuli liepos ιουλίου",
  "august août agosto augustus augusti sierpnia sierpień srpen ağustos elokuu августа agustus kolovoza серпня rugpjūčio αυγούστου",
  "september septembre septiembre settembre setembro września wrzesień září eylül syyskuu сентября сентябрь szeptember rujna вересня rugsėjo σεπτεμβρίου",
  "october oktober octobre octubre ottobre outubro października říjen ekim lokakuu октября октябрь жовтня spalio οκτωβρίου",
  "november novembre noviembre novembro listopada kasım marraskuu ноября ноябрь noiembrie studenoga листопада lapkričio νοεμβρίου",
  "december dezember décembre diciembre dicembre dezembro desember grudnia grudzień prosinec aralık joulukuu декабря декабрь грудня detsember gruodžio δεκεμβρίου",
];
const SHORTEST_ABBREVIATION = 3;
let months: readonly (readonly string[])[] | undefined;

/** The month, from 1 to 12, that a word names or abbreviates. */
export function monthOf(word: string): number | undefined {
  const key = letters(word);
  if (key.length < SHORTEST_ABBREVIATION) return undefined;
  months ??= MONTH_NAMES.map((names) => words(names).map(letters));
  return months.findIndex((names) => names.some((name) => name.startsWith(key))) + 1 || undefined;
}
