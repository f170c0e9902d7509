package io.tapscope.codegen.parse;

/** A query is wrong. The message names the cause and the remedy and, where there is one, shows the place. */
public final class QueryException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public QueryException(Span span, String causeAndRemedy) {
        super(span.annotate(causeAndRemedy));
    }

    public QueryException(String causeAndRemedy) {
        super(causeAndRemedy);
    }
}
