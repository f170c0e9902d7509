package io.tapscope.rts;

import io.tapscope.codegen.parse.QueryException;
import io.tapscope.codegen.parse.Script;
import io.tapscope.rts.store.SavedQuery;
import io.tapscope.rts.store.SavedScripts;
import io.tapscope.rts.store.StateDirectory;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Brings a server's queries in line with a set of scripts, and disturbs as few as it can. */
final class Reconciler {
    private final Server server;
    private final StateDirectory state;
    private final Consumer<String> notices;

    /** By the origins of their scripts. */
    private final Map<String, SavedScripts.Entry> running = new LinkedHashMap<>();

    /** How to start a script. One that has only made way for another comes back as its queries were saved. */
    private record Start(Script script, List<SavedQuery> earlier) {}

    Reconciler(Server server, StateDirectory state, Consumer<String> notices) throws IOException {
        this.server = server;
        this.state = state;
        this.notices = notices;
        state.loadScripts()
                .scripts()
                .forEach(entry -> running.put(entry.script().origin(), entry));
    }

    void reconcile(List<Script> wanted) throws IOException {
        Map<String, Start> stopped = stop(wanted);
        List<Start> starts = new ArrayList<>();
        for (Script script : wanted) {
            Start before = stopped.get(script.origin());
            if (!running.containsKey(script.origin())) {
                starts.add(before != null && before.script.equals(script) ? before : new Start(script, List.of()));
            }
        }
        List<Start> fallbacks = new ArrayList<>();
        startAll(starts).forEach((start, refusal) -> {
            Start before = stopped.get(start.script.origin());
            fallbacks.add(before == null ? start : before);
            if (before != null && !before.equals(start)) {
                notices.accept(
                        start.script.origin() + " keeps its earlier text, since the new one is refused: " + refusal);
            }
        });
        startAll(fallbacks)
                .forEach((start, refusal) -> notices.accept(start.script.origin() + " is not running: " + refusal));
    }

    /** Stops the scripts that are no longer wanted as they are, after those that read them. */
    private Map<String, Start> stop(List<Script> wanted) throws IOException {
        Map<String, QueryStatus> queries = new LinkedHashMap<>();
        server.list().forEach(query -> queries.put(query.name(), query));
        List<SavedQuery> saved = state.load();
        Map<String, Start> stopped = new HashMap<>();
        for (SavedScripts.Entry entry : List.copyOf(running.values())) {
            boolean isIntact =
                    wanted.contains(entry.script()) && queries.keySet().containsAll(entry.queries());
            if (isIntact || stopped.containsKey(entry.script().origin())) {
                continue;
            }
            Set<String> names = withReaders(entry.queries(), queries);
            List<SavedScripts.Entry> affected = running.values().stream()
                    .filter(other -> !Collections.disjoint(other.queries(), names))
                    .toList();
            List<String> foreign = names.stream()
                    .filter(name ->
                            affected.stream().noneMatch(other -> other.queries().contains(name)))
                    .toList();
            if (!foreign.isEmpty()) {
                notices.accept(entry.script().origin() + " stays as it was, since it is read by "
                        + String.join(", ", foreign) + "; drop that first");
                continue;
            }
            affected.forEach(other -> stopped.put(other.script().origin(), startOf(other, saved)));
            for (String name : List.copyOf(queries.keySet()).reversed()) {
                if (names.contains(name)) {
                    server.drop(name);
                    queries.remove(name);
                }
            }
            running.values().removeAll(affected);
            save();
        }
        return stopped;
    }

    /** These queries, their readers, and the other queries of the scripts of any of them. */
    private Set<String> withReaders(List<String> first, Map<String, QueryStatus> queries) {
        Set<String> names = new TreeSet<>();
        for (Deque<String> next = new ArrayDeque<>(first); !next.isEmpty(); ) {
            String name = next.remove();
            if (names.add(name)) {
                Stream.ofNullable(queries.get(name)).forEach(query -> next.addAll(query.readers()));
                running.values().stream()
                        .filter(entry -> entry.queries().contains(name))
                        .forEach(entry -> next.addAll(entry.queries()));
            }
        }
        return names;
    }

    private static Start startOf(SavedScripts.Entry entry, List<SavedQuery> saved) {
        return new Start(
                entry.script(),
                saved.stream()
                        .filter(query -> entry.queries().contains(query.name()))
                        .toList());
    }

    /** Tries again while any starts, since they may read each other, and returns why the others are refused. */
    private Map<Start, String> startAll(List<Start> starts) throws IOException {
        Map<Start, String> refused = new LinkedHashMap<>();
        for (Start start : starts) {
            try {
                List<String> names =
                        server.add(List.of(start.script), Map.of(), Limits.DEFAULTS, List.of(), start.earlier);
                running.put(start.script.origin(), new SavedScripts.Entry(start.script, names));
                save();
            } catch (QueryException refusal) {
                refused.put(start, String.valueOf(refusal.getMessage()));
            }
        }
        return refused.size() == starts.size() ? refused : startAll(List.copyOf(refused.keySet()));
    }

    private void save() throws IOException {
        state.save(new SavedScripts(List.copyOf(running.values())));
    }
}
