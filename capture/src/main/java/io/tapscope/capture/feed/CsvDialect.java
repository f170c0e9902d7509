package io.tapscope.capture.feed;

import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What separates the cells of a file, and its first line of cells.
 *
 * @param spaced whether a space follows each separator, as people type it
 * @param line the number of that first line
 */
record CsvDialect(char separator, boolean spaced, int line, List<String> cells) {
    private static final String SEPARATORS = ",;\t|";

    /**
     * Finds the first line with at least {@code needed} cells; null if there is none.
     *
     * @param isHeader whether cells are surely a header, which may then stand in a comment
     * @param fits whether they may be a header or data
     * @throws IllegalArgumentException if two separators fit as well
     */
    static @Nullable CsvDialect of(
            List<String> head, int needed, Predicate<List<String>> isHeader, Predicate<List<String>> fits) {
        String separators = SEPARATORS;
        CsvDialect perhapsTitle = null;
        for (int i = 0; i < head.size(); i++) {
            String line = head.get(i);
            if (line.matches("sep=[^\"]")) {
                separators = line.substring("sep=".length());
            } else if (line.startsWith("#")) {
                for (int j = 0; j < separators.length(); j++) {
                    CsvDialect dialect = choose(line.substring(1), i + 1, separators.substring(j, j + 1), needed, fits);
                    if (dialect != null && dialect.cells.size() == needed && isHeader.test(dialect.cells)) {
                        return perhapsTitle == null ? dialect : perhapsTitle;
                    }
                }
            } else if (!line.matches("[\\s,;|]*")) {
                CsvDialect dialect = choose(line, i + 1, separators, needed, fits);
                if (dialect != null && (needed == 1 || !dialect.isPadded())) {
                    return perhapsTitle == null || isHeader.test(dialect.cells) ? dialect : perhapsTitle;
                }
                perhapsTitle =
                        perhapsTitle == null && dialect != null && fits.test(dialect.cells) ? dialect : perhapsTitle;
            }
        }
        return perhapsTitle;
    }

    static @Nullable CsvDialect of(List<String> head, int needed) {
        return of(head, needed, _ -> false, _ -> false);
    }

    /** A spreadsheet saves a title with the separators of a whole line. */
    private boolean isPadded() {
        return cells.stream().skip(1).allMatch(String::isEmpty);
    }

    CsvReader.CsvReaderBuilder reader() {
        return CsvReader.builder()
                .fieldSeparator(separator)
                .trimWhitespacesAroundQuotes(spaced)
                .allowExtraFields(true)
                .allowMissingFields(true);
    }

    private static @Nullable CsvDialect choose(
            String line, int number, String separators, int needed, Predicate<List<String>> fits) {
        List<CsvDialect> candidates = new ArrayList<>();
        for (int i = 0; i < separators.length(); i++) {
            char separator = separators.charAt(i);
            String mark = Pattern.quote(String.valueOf(separator));
            String unquoted = line.replaceAll("\"[^\"]*\"", "x");
            boolean spaced = unquoted.contains(separator + " ") && !unquoted.matches(".*" + mark + "[^ ].*");
            try {
                List<String> cells = new CsvDialect(separator, spaced, number, List.of())
                        .reader().ofSingleCsvRecord(line).getFields().stream()
                                .map(String::strip)
                                .toList();
                if (cells.size() >= needed && (cells.size() > 1 || i == 0)) {
                    candidates.add(new CsvDialect(separator, spaced, number, cells));
                }
            } catch (CsvParseException notThisSeparator) {
                // Its quotes are in the wrong places.
            }
        }
        List<CsvDialect> fitting =
                candidates.stream().filter(dialect -> fits.test(dialect.cells)).toList();
        List<CsvDialect> best = fitting.isEmpty() ? candidates : fitting;
        List<CsvDialect> splitting =
                best.stream().filter(dialect -> dialect.cells.size() > 1).toList();
        if (splitting.size() > 1) {
            throw new IllegalArgumentException("line " + number + " can be split at '" + splitting.get(0).separator
                    + "' or at '" + splitting.get(1).separator + "'; say which in a first line such as sep=;");
        }
        return best.isEmpty() ? null : splitting.isEmpty() ? best.getFirst() : splitting.getFirst();
    }
}
