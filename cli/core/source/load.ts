import { ok, type Result } from "../diagnostic/result.ts";
import { type LoadedPack, loadReading } from "../evaluate/admit.ts";
import { FORMULA_LANGUAGE } from "../formula/language.ts";
import type { Source } from "../json/source.ts";
import { validateReading } from "../pack/validate.ts";
import type { PackReading, Validation, ValidationOptions } from "../pack/validation.ts";
import type { TableFormat } from "./format.ts";
import { readTableSource } from "./read.ts";

function readingOf(source: Source, format: TableFormat): Result<PackReading> {
  const read = readTableSource(source, format);
  return read.ok ? ok(read.value.reading) : read;
}

export function loadTablePack(source: Source, format: TableFormat): LoadedPack {
  return loadReading(source, readingOf(source, format), FORMULA_LANGUAGE);
}

export function validateTablePack(source: Source, format: TableFormat, options: ValidationOptions): Result<Validation> {
  const reading = readingOf(source, format);
  return reading.ok ? ok(validateReading(reading.value, { ...options, language: FORMULA_LANGUAGE })) : reading;
}
