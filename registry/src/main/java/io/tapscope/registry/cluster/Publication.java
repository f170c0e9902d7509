package io.tapscope.registry.cluster;

import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a sink needs to know of the half of a query that it sends to a cluster.
 *
 * @param parameters the keys of those that the query has
 * @param topK null unless rows may be held back under quotas
 */
public record Publication(Set<String> parameters, @Nullable TopK topK) {}
