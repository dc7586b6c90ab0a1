package io.qpkit.internal.kit.run;

import io.qpkit.internal.model.observation.Labels;
import io.qpkit.internal.model.observation.Observation;
import io.qpkit.internal.model.observation.ObservedPart;
import io.qpkit.verbs.DeviceInfo;
import java.util.List;

/**
 * All that a failed case saw, from which a program can be written that provokes the same.
 *
 * @param observations the last broke the rule
 * @param part the part of it that did
 */
public record Evidence(DeviceInfo device, List<Observation> observations, ObservedPart part, Labels labels) {}
