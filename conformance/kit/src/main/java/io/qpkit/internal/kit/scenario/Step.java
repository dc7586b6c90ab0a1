package io.qpkit.internal.kit.scenario;

import io.qpkit.internal.model.lists.Seq;
import io.qpkit.internal.rules.Amount;
import io.qpkit.verbs.QpField;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * One step of a scenario.
 *
 * @param subject the name of the object that it acts on; empty if the verb has none
 * @param chain for a post, the requests that it posts in one call; if empty, the step is its own one request. For a race, its lanes
 */
public record Step(Verb verb, String subject, Map<Option<?>, Object> options, List<Step> chain) {
    public static Step of(Verb verb) {
        return of(verb, "");
    }

    public static Step of(Verb verb, String subject) {
        return new Step(verb, subject, Map.of(), List.of());
    }

    /** One post of all the requests. */
    public static Step post(List<Step> requests) {
        return of(requests.get(0).verb(), requests.get(0).subject()).withChain(requests);
    }

    public <T> Step with(Option<T> option, T value) {
        return new Step(verb, subject, Seq.put(options, option, value), chain);
    }

    public Step with(Option<Amount> option, long number) {
        return with(option, Amount.of(number));
    }

    public Step with(QpField field, long number) {
        return with(Keys.of(field), number);
    }

    public Step sized(Option<Size> option, int number) {
        return with(option, Size.of(number));
    }

    public Step without(Option<?> option) {
        return new Step(verb, subject, Seq.put(options, option, null), chain);
    }

    public Step withChain(List<Step> requests) {
        return new Step(verb, subject, options, List.copyOf(requests));
    }

    @SuppressWarnings("unchecked")
    public <T> Optional<T> find(Option<T> option) {
        return Optional.ofNullable((T) options.get(option));
    }

    @SuppressWarnings("unchecked")
    public <T> T get(Option<T> option, T otherwise) {
        return (T) options.getOrDefault(option, otherwise);
    }

    public boolean has(Option<?> option) {
        return options.containsKey(option);
    }

    public boolean is(Option<Boolean> flag) {
        return get(flag, false);
    }

    /** The requests of a post. */
    public List<Step> requests() {
        return chain.isEmpty() ? List.of(this) : chain;
    }
}
