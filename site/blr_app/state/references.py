"""A group's weight keeps its name when the reference level changes, but not its meaning."""

from blr_core.model.design import Design

Priors = tuple[tuple[str, float, float], ...]


def meanings(design: Design) -> dict[str, str]:
    """Give each weight a name that also says which levels it is a difference from."""
    there, found = set(design.products), {}
    for term, factors in zip(design.terms, design.products, strict=True):
        groups = [number for number, _ in factors if design.blocks[number].levels]
        references = [
            design.blocks[group].levels[0]
            for group in groups
            if tuple((n, 0 if n == group else place) for n, place in factors) not in there
        ]
        against = f"against {' and '.join(references)}" if references else "by itself"
        found[term] = f"{term} ({against})" if groups else term
    return found


def renamed(priors: Priors, old: Design, new: Design) -> Priors:
    """Keep each prior with its meaning. One whose name is then no term's is set aside."""
    meant, terms = meanings(old), {meaning: term for term, meaning in meanings(new).items()}
    kept = ((meant.get(name, name), mean, sd) for name, mean, sd in priors)
    return tuple((terms.get(meaning, meaning), mean, sd) for meaning, mean, sd in kept)
