#include "restricted_types.h"

#include <algorithm>

RestrictedTypes::RestrictedTypes(const Source& source) : source_(source) {
    findAliases(false);
    for (Index i = 0; i < source.size(); ++i) {
        // If one is a template's argument, any type parameter may stand for it.
        if (!source[i].isSystems && source[i + 1].isOneOf({">", ","}) && isNamedAt(i)) {
            findAliases(true);
            return;
        }
    }
}

bool RestrictedTypes::areNamedIn(Range code) const {
    for (Index i = code.begin; i < code.end; ++i) {
        if (source_[i] == "{") i = source_[i].partner;
        if (isNamedAt(i)) return true;
    }
    return false;
}

bool RestrictedTypes::isNamedAt(Index i) const {
    const auto isIt = [&](Index name) {
        return source_[i] == source_[name].text &&
               (source_[name].isSystems || !source_[i].isSystems);
    };
    if (source_[i] == "decltype") return isUsed_ && !source_[i].isSystems;
    return isRestrict(source_[i]) || std::any_of(types_.begin(), types_.end(), isIt);
}

void RestrictedTypes::findAliases(bool withTemplateParameters) {
    for (Index i = 0; i < source_.size(); ++i) {
        if (source_[i].isOneOf({"typedef", "using"})) {
            const Range alias{i + 1, skipTo(source_, i, {";"})};
            if (!areNamedIn(alias)) continue;
            const Name name = declaredName(source_, alias, source_[i] == "using");
            if (name.exists) types_.push_back(name.at);
        } else if (!source_[i].isSystems && isIdentifier(source_[i + 1])) {
            isUsed_ |= isNamedAt(i);
            if (withTemplateParameters && source_[i].isOneOf({"class", "typename", "..."}) &&
                source_[i + 2].isOneOf({">", ",", "="}))
                types_.push_back(i + 1);
        }
    }
}
