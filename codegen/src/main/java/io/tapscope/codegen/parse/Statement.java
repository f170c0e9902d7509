package io.tapscope.codegen.parse;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A query or, if that is null, the fields of a WATCHLIST, with its DEFINE and PARAM blocks. */
public record Statement(
        Span span,
        List<Option> options,
        List<Declaration> parameters,
        @Nullable Query query,
        List<FieldDeclaration> watchlist) {
    public record Option(Span span, String name, String value) {}

    public record Declaration(
            Span span, String name, String type, @Nullable String defaultValue) {}

    /** The last option of this name, in any case. */
    public @Nullable Option option(String name) {
        for (Option option : options.reversed()) {
            if (option.name.equalsIgnoreCase(name)) {
                return option;
            }
        }
        return null;
    }
}
