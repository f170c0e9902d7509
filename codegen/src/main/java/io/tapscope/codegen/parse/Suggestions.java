package io.tapscope.codegen.parse;

import java.util.Collection;
import java.util.Locale;
import org.apache.commons.text.similarity.DamerauLevenshteinDistance;
import org.jspecify.annotations.Nullable;

/** Finds the name that was probably meant. */
public final class Suggestions {
    private Suggestions() {}

    /** The closest of the known names, or null if none is close. Case and underscores do not count. */
    public static @Nullable String closest(String wrong, Collection<String> known) {
        String wanted = plain(wrong);
        int bestDistance = Math.min(3, (wanted.length() + 1) / 3) + 1;
        DamerauLevenshteinDistance distances = new DamerauLevenshteinDistance(bestDistance);
        String best = null;
        for (String name : known) {
            int distance = distances.apply(wanted, plain(name));
            if (distance >= 0 && distance < bestDistance) {
                bestDistance = distance;
                best = name;
            }
        }
        return best;
    }

    /** The end of a message: a suggestion if there is one, or else the given advice. */
    public static String remedy(String wrong, Collection<String> known, String advice) {
        String closest = closest(wrong, known);
        return "; " + (closest == null ? advice : "did you mean " + closest + "?");
    }

    private static String plain(String name) {
        return name.toLowerCase(Locale.ROOT).replace("_", "").replace("dst", "dest");
    }
}
