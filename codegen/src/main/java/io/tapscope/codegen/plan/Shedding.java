package io.tapscope.codegen.plan;

/**
 * What a query gives up when a live link outruns the machine.
 *
 * @param kept for {@link Method#VALUE}, the condition on the packets that it still gets
 */
public record Shedding(Priority priority, Method method, Expr kept) {
    public static final Shedding NEVER = new Shedding(Priority.NORMAL, Method.NONE, Expr.Constant.TRUE);

    /** In the order in which queries are shed. */
    public enum Priority {
        LOW,
        NORMAL,
        HIGH
    }

    public enum Method {
        NONE,
        PACKETS,
        FLOWS,
        /** For a query whose decoder looks inside tunnels. */
        INNERMOST_FLOWS,
        VALUE;

        /** Whether it keeps a known share, so that counts and sums can be scaled. */
        public boolean samples() {
            return this != NONE && this != VALUE;
        }
    }
}
