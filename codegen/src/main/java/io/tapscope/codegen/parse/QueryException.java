package io.tapscope.codegen.parse;

import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A query is wrong. The message names the cause and the remedy and, where there is one, shows the place. */
public final class QueryException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final transient @Nullable Span span;
    private final String causeAndRemedy;

    public QueryException(Span span, String causeAndRemedy) {
        super(span.annotate(causeAndRemedy));
        this.span = span;
        this.causeAndRemedy = causeAndRemedy;
    }

    public QueryException(String causeAndRemedy) {
        super(causeAndRemedy);
        span = null;
        this.causeAndRemedy = causeAndRemedy;
    }

    /** Null if the mistake has no one place. */
    public @Nullable Span span() {
        return span;
    }

    /** The message without the place. */
    public String causeAndRemedy() {
        return causeAndRemedy;
    }

    /** Does something that refuses with an {@link IllegalArgumentException}, and shows that refusal at a place. */
    public static <T> T at(Span span, Supplier<T> work) {
        try {
            return work.get();
        } catch (IllegalArgumentException unfit) {
            throw new QueryException(span, String.valueOf(unfit.getMessage()));
        }
    }
}
