package io.tapscope.codegen.analyze;

import static java.util.Objects.requireNonNull;

import io.tapscope.codegen.parse.Query;
import io.tapscope.codegen.parse.Script;
import io.tapscope.codegen.parse.ScriptParser;
import io.tapscope.codegen.parse.Syntax;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Functions, most of them Gigascope's, that are other names for an expression. */
final class Synonyms {
    /** Each as its number of arguments and its meaning, in which {@code $a} to {@code $c} stand for them. */
    private static final Map<String, String> MEANINGS = new LinkedHashMap<>();

    static {
        for (String prefix : List.of("u", "l", "ll", "ull")) {
            MEANINGS.put(prefix + "min", "least($a, $b)");
            MEANINGS.put(prefix + "max", "greatest($a, $b)");
        }
        MEANINGS.put("fmin", "least(float($a), $b)");
        MEANINGS.put("fmax", "greatest(float($a), $b)");
        MEANINGS.put("eq", "int($a = $b)");
        MEANINGS.put("geq", "int($a >= $b)");
        MEANINGS.put("leq", "int($a <= $b)");
        MEANINGS.put("ge", "int($a >= $b)");
        MEANINGS.put("le", "int($a <= $b)");
        MEANINGS.put("gt", "int($a > $b)");
        MEANINGS.put("lt", "int($a < $b)");
        MEANINGS.put("if_else_i", "if(bool($a), $b, $c)");
        MEANINGS.put("get_list_entry", "split_part($a, $b, $c + 1)");
        MEANINGS.put("get_suffix", "substr($a, $b + 1)");
        MEANINGS.put("str_partial_regex_match", "str_regex_match(str_truncate($a, $c), $b)");
        MEANINGS.put("byte_match_reverse_offset", "byte_match_offset(length($c) - 1 - $a, $b, $c)");
        MEANINGS.put("net_word_match_offset", "coalesce(get_int($c, $a) = $b, FALSE)");
        MEANINGS.put("little_endian_word_match_offset", "coalesce(endian_swap_ui(get_int($c, $a)) = $b, FALSE)");
        MEANINGS.put("timestamptosec", "$a / 1000000000");
        MEANINGS.put("timestamptomsec", "$a / 1000000");
        MEANINGS.put("median_of", "quantile_of($a, 0.5)");
        MEANINGS.put("sample_flows", "flow_fraction(srcIP, coalesce(srcPort, 0), destIP, coalesce(destPort, 0)) < $a");
        MEANINGS.put("extr_avg", "avg($a)");
        MEANINGS.put("posavg", "coalesce(avg(if($a >= 0, $a, NULL)), -1.0)");
    }

    static final List<String> NAMES = List.copyOf(MEANINGS.keySet());

    private Synonyms() {}

    /** Null if the call is of no such function. */
    static @Nullable Syntax expand(Syntax.Call call) {
        String meaning = MEANINGS.get(call.name());
        if (meaning == null) {
            return null;
        }
        int count = meaning.contains("$c") ? 3 : meaning.contains("$b") ? 2 : 1;
        ExpressionAnalyzer.withArguments(call, count, count);
        Query query = requireNonNull(ScriptParser.parse(Script.of("SELECT " + meaning + " FROM x"))
                .getFirst()
                .query());
        return fill(query.select().getFirst().expression(), call, !meaning.matches(".*(avg|quantile_of)\\(.*"));
    }

    /** DISTINCT and FILTER go to the aggregate or, if there is none, to the call that will refuse them. */
    private static Syntax fill(Syntax template, Syntax.Call call, boolean takesClauses) {
        return switch (template) {
            case Syntax.Parameter parameter ->
                call.arguments().get(parameter.name().charAt(0) - 'a');
            case Syntax.Call inner -> {
                boolean takes = takesClauses || inner.name().matches("avg|quantile_of");
                yield new Syntax.Call(
                        call.span(),
                        inner.name(),
                        inner.arguments().stream()
                                .map(argument -> fill(argument, call, false))
                                .toList(),
                        takes && call.distinct(),
                        takes ? call.filter() : null);
            }
            case Syntax.Name name -> new Syntax.Name(call.span(), null, name.name());
            default -> template;
        };
    }
}
