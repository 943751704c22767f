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
  /^(?:null|nil|none|n\/?a|n\/[dv]|[nk]\. ?[adv]\.?|missing|blank|empty|unknown|tb[cd]|loading\.{3}|\((?:none|blanks|leer|vide|vuoto|en blanco)\)|[-–—?.]{1,3})$/i;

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
  "january januar jänner janvier enero gennaio janeiro januari stycznia styczeń leden ocak tammikuu января январь",
  "february februar février febrero febbraio fevereiro februari lutego luty únor şubat helmikuu февраля февраль",
  "march märz mrz mars marzo março maart mrt marts marca marzec březen maaliskuu марта",
  "april avril abril aprile kwietnia kwiecień duben nisan huhtikuu апреля апрель",
  "may mai mayo maggio maio mei maja květen mayıs toukokuu мая май",
  "june juni juin junio giugno junho czerwca czerwiec červen čvn haziran kesäkuu июня июнь",
  "july juli juillet julio luglio julho lipca lipiec červenec čvc temmuz heinäkuu июля июль",
  "august août agosto augustus augusti sierpnia sierpień srpen ağustos elokuu августа",
  "september septembre septiembre settembre setembro września wrzesień září eylül syyskuu сентября сентябрь",
  "october oktober octobre octubre ottobre outubro października říjen ekim lokakuu октября октябрь",
  "november novembre noviembre novembro listopada kasım marraskuu ноября ноябрь",
  "december dezember décembre diciembre dicembre dezembro desember grudnia grudzień prosinec aralık joulukuu декабря декабрь",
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
