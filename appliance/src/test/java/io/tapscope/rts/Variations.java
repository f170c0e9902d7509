package io.tapscope.rts;

import static java.util.stream.Collectors.groupingBy;

import io.tapscope.registry.protocol.Cursor;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Changes scripts word by word. Changed byte by byte, hardly one gets past the parser. */
final class Variations {
    private static final Pattern TOKEN = Pattern.compile(
            "(?:'[^'\n]*'|\"[^\"\n]*\"|\n%%\n|[0-9][0-9.]*|[$\\w]+\\(?|[-+*/%&|^<>=!]+|(?s:.))(?:(?!\n%%\n)\\s)*");
    private static final List<String> EXTREMES = List.of(
            "0",
            "1",
            "0.0",
            "0.5",
            "1e308",
            "1e-320",
            "64",
            "65536",
            "2147483648",
            "4294967296",
            "9223372036",
            "9223372036854775807",
            "18446744073709551615",
            "''",
            "'\\'",
            "'('",
            "'%'",
            "'::/0'",
            "'-1'",
            "'\u00e9'");
    private static final List<String> VALUES =
            List.of("NULL", "TRUE", "(-1)", "(1/0)", "(-9223372036854775807 - 1)", "*", "count(*)", "time");

    private final List<List<String>> scripts;
    private final Map<Kind, List<String>> words;

    private enum Kind {
        NUMBER,
        TEXT,
        CALL,
        KEYWORD,
        NAME,
        OPERATOR,
        OTHER
    }

    Variations(List<String> texts, List<Word> vocabulary) {
        scripts = texts.stream()
                .map(text -> TOKEN.matcher(text.replaceAll("(?m)^--.*\n", ""))
                        .results()
                        .map(MatchResult::group)
                        .toList())
                .filter(tokens -> !tokens.isEmpty())
                .toList();
        words = Stream.of(
                        scripts.stream().flatMap(List::stream).map(String::strip),
                        vocabulary.stream().map(word -> word.name() + (word.kind() == Word.Kind.FUNCTION ? "(" : "")),
                        EXTREMES.stream())
                .flatMap(each -> each)
                .distinct()
                .collect(groupingBy(Variations::kindOf));
    }

    int size() {
        return scripts.size();
    }

    /** Two bytes choose a script. Each four behind them are a change: its place, its kind, and two for a choice. */
    String of(Cursor recipe) {
        List<String> tokens = new ArrayList<>(pick(scripts, recipe.u16()));
        while (recipe.length() >= 4) {
            int place = recipe.u8() * tokens.size() / 256;
            int change = recipe.u8();
            int choice = recipe.u16();
            // Commas and brackets are best left where they are.
            while (place + 1 < tokens.size() && kindOf(tokens.get(place)) == Kind.OTHER) {
                place++;
            }
            String old = tokens.get(place);
            Kind kind = kindOf(old);
            String replacement = switch (change % 8) {
                case 0 -> pick(EXTREMES, choice);
                case 1 -> pick(VALUES, choice);
                case 2 ->
                    pick(tokens.stream().filter(token -> kindOf(token) == kind).toList(), choice);
                case 3 -> pick(words.get(Kind.CALL), choice) + old + ")";
                case 4 -> old + " " + pick(words.get(Kind.OPERATOR), change / 8) + " " + pick(EXTREMES, choice);
                case 5 -> "";
                default -> pick(words.get(kind), choice);
            };
            tokens.set(place, replacement + " ");
        }
        return String.join("", tokens);
    }

    private static <T> T pick(List<T> choices, int number) {
        return choices.get(number % choices.size());
    }

    private static Kind kindOf(String token) {
        String word = token.strip();
        char first = word.isEmpty() ? ' ' : word.charAt(0);
        if (Character.isLetter(first) || first == '$') {
            boolean capitals = word.chars().allMatch(Character::isUpperCase);
            return word.endsWith("(") ? Kind.CALL : capitals ? Kind.KEYWORD : Kind.NAME;
        }
        if (Character.isDigit(first)) {
            return Kind.NUMBER;
        }
        return first == '\''
                ? Kind.TEXT
                : "-+*/%&|^<>=!".indexOf(first) >= 0 && !word.equals("%%") ? Kind.OPERATOR : Kind.OTHER;
    }
}
