package io.tapscope.appliance;

import java.io.IOException;
import java.util.List;
import org.assertj.core.api.SoftAssertions;

/** Holds what the program does against the figures of docs/limits.md. */
final class LimitsPage extends SoftAssertions {
    private final List<List<String>> rows;

    /** Tries something of a size, and returns the complaint, which is empty if all went well. */
    @FunctionalInterface
    interface Probe {
        String at(int size) throws Exception;
    }

    LimitsPage() throws IOException {
        rows = Docs.table("docs/limits.md", "What");
    }

    int limit(String what) {
        String figure = figure(what);
        return Integer.parseInt(figure.replaceAll("\\D", ""))
                << (figure.endsWith("MiB") ? 20 : figure.endsWith("KiB") ? 10 : 0);
    }

    void holds(String what, Probe probe) throws Exception {
        holds(what, 1, probe);
    }

    /** The limit itself passes, and one {@code step} more gives a complaint with its figure. */
    void holds(String what, int step, Probe probe) throws Exception {
        holds(what, step, figure(what).replaceAll("About |,", ""), probe);
    }

    void holds(String what, int step, String complaint, Probe probe) throws Exception {
        assertThat(probe.at(limit(what))).as(what).isEmpty();
        assertThat(probe.at(limit(what) + step)).as(what).contains(complaint).hasSizeLessThan(800);
    }

    private String figure(String what) {
        return rows.stream()
                .filter(row -> row.getFirst().startsWith(what))
                .findFirst()
                .orElseThrow()
                .get(1);
    }
}
