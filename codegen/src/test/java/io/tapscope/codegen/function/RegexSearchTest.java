package io.tapscope.codegen.function;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.re2j.Pattern;
import io.tapscope.registry.memory.Allocator;
import io.tapscope.registry.memory.Budget;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class RegexSearchTest {
    private static final List<String> ATOMS = List.of(
            "a",
            "b",
            "A",
            ".",
            "\\n",
            "[^a]",
            "\\w",
            "\\s",
            "\\xff",
            "[a-b\\x00]",
            "^",
            "$",
            "\\b",
            "\\B",
            "\\A",
            "\\z");

    private final SplittableRandom random = new SplittableRandom(1);
    private final Allocator memory = new Allocator(Budget.unlimited());

    @AfterEach
    void free() {
        memory.close();
    }

    @Test
    void randomPatternsMatchAsInTheLibrary() {
        for (int round = 0; round < 3000; round++) {
            assertAgrees(List.of("", "(?i)", "(?m)", "(?s)").get(random.nextInt(4)) + pattern(4), "abA \n_\0\u00ff", 8);
        }
    }

    @Test
    void aPatternWithTooManyStatesStillMatchesRightly() {
        assertAgrees("a[ab]{14}$", "ab", 4000);
    }

    private void assertAgrees(String text, String alphabet, int longest) {
        Pattern pattern = Pattern.compile(text);
        RegexSearch search = new RegexSearch(RegexProgram.of(pattern));
        for (int i = 0; i < 30; i++) {
            String subject = random.ints(random.nextInt(longest), 0, alphabet.length())
                    .mapToObj(at -> alphabet.substring(at, at + 1))
                    .collect(joining());
            assertThat(search.find(memory.copyOf(subject.getBytes(ISO_8859_1)), subject.length()))
                    .as("%s in '%s'", text, subject)
                    .isEqualTo(pattern.matcher(subject).find());
        }
    }

    private String pattern(int depth) {
        return switch (depth == 0 ? 0 : random.nextInt(6)) {
            case 0 -> ATOMS.get(random.nextInt(ATOMS.size()));
            case 1 -> "(" + pattern(depth - 1) + "|" + pattern(depth - 1) + ")";
            case 2 ->
                "(?:" + pattern(depth - 1) + ")"
                        + List.of("*", "+", "?", "{2}", "*?").get(random.nextInt(5));
            default -> pattern(depth - 1) + pattern(depth - 1);
        };
    }
}
