package io.tapscope.rts.store;

import io.tapscope.codegen.parse.Script;
import java.util.List;

/** The scripts that a server was last told to keep running, each with the queries that it has started. */
public record SavedScripts(List<Entry> scripts) {
    public record Entry(Script script, List<String> queries) {}
}
