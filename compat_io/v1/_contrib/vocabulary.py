"""tf.contrib.learn.preprocessing: documents as rows of word ids."""

import collections
import json
import re
from typing import Any, Callable, Counter, Dict, Hashable, Iterable, Iterator, List, Optional

import numpy as np

from compat_io._tf import v1
from compat_io._types import Array

# The ids of a trained model depend on exactly this split: an acronym, a word of CamelCase, or any other word.
_WORD = re.compile("|".join([r"[A-Z]{2,}(?![a-z])", r"[A-Z][a-z]+(?=[A-Z])", r"[-'\w]+"]))

#: Takes documents, and gives the words of each.
Tokenizer = Callable[[Iterable[Any]], Iterable[Iterable[Hashable]]]


def tokenizer(iterator: Iterable[str]) -> Iterator[List[str]]:
    return map(_WORD.findall, iterator)


class CategoricalVocabulary:
    """Ids in order of first sight, from 1; once frozen, an unknown category is 0.

    Legacy code reads ``_mapping``, ``_reverse_mapping`` and ``_freq``, so those names stay.
    """

    def __init__(self, unknown_token: Hashable = "<UNK>", support_reverse: bool = True) -> None:
        self._freq: Counter[Any] = collections.Counter()
        self._frozen = False
        self._number([unknown_token])

    def _number(self, categories: List[Any]) -> None:
        self._reverse_mapping = categories
        self._mapping: Dict[Any, int] = {category: number for number, category in enumerate(categories)}

    def __len__(self) -> int:
        return len(self._mapping)

    def freeze(self, freeze: bool = True) -> None:
        self._frozen = freeze

    def get(self, category: Hashable) -> int:
        if category not in self._mapping and not self._frozen:
            self._mapping[category] = len(self)
            self._reverse_mapping.append(category)
        return self._mapping.get(category, 0)

    def add(self, category: Hashable, count: int = 1) -> None:
        if self.get(category):
            self._freq[category] += count

    def trim(self, min_frequency: int, max_frequency: int = -1) -> None:
        """Keeps what was seen more than the least and less than the most, renumbered from the commonest."""
        counts = self._freq
        kept = [item for item, n in counts.items() if n > min_frequency and not 0 < max_frequency <= n]
        kept.sort(key=lambda item: (-counts[item], isinstance(item, str), item))
        self._freq = collections.Counter({item: counts[item] for item in kept})
        self._number(self._reverse_mapping[:1] + kept)

    def reverse(self, class_id: int) -> Any:
        return self._reverse_mapping[class_id]


class VocabularyProcessor:
    """Learns a vocabulary, and gives each document as ``max_document_length`` ids, padded with 0."""

    def __init__(
        self,
        max_document_length: int,
        min_frequency: int = 0,
        vocabulary: Optional[CategoricalVocabulary] = None,
        tokenizer_fn: Optional[Tokenizer] = None,
    ) -> None:
        self.max_document_length = max_document_length
        self.min_frequency = min_frequency
        self.vocabulary_ = vocabulary or CategoricalVocabulary()
        self._tokenizer = tokenizer_fn or tokenizer

    def fit(self, raw_documents: Iterable[Any], unused_y: object = None) -> "VocabularyProcessor":
        for words in self._tokenizer(raw_documents):
            for word in words:
                self.vocabulary_.add(word)
        if self.min_frequency > 0:
            self.vocabulary_.trim(self.min_frequency)
        self.vocabulary_.freeze()
        return self

    def transform(self, raw_documents: Iterable[Any]) -> Iterator[Array]:
        for words in self._tokenizer(raw_documents):
            ids = [self.vocabulary_.get(word) for _, word in zip(range(self.max_document_length), words)]
            yield np.array(ids + [0] * (self.max_document_length - len(ids)), np.int64)

    def fit_transform(self, raw_documents: Iterable[Any], unused_y: object = None) -> Iterator[Array]:
        return self.fit(raw_documents).transform(raw_documents)

    def reverse(self, documents: Iterable[Iterable[int]]) -> Iterator[str]:
        return (" ".join(map(self.vocabulary_.reverse, ids)) for ids in documents)

    def save(self, filename: str) -> None:
        """Writes JSON, where TF1 wrote a pickle."""
        words = self.vocabulary_._reverse_mapping
        saved = {
            "max_document_length": int(self.max_document_length),
            "min_frequency": int(self.min_frequency),
            "own_tokenizer": self._tokenizer is not tokenizer,
            "frozen": self.vocabulary_._frozen,
            "words": words,
            "counts": [self.vocabulary_._freq[word] for word in words],
        }
        text = json.dumps(saved)
        with v1.gfile.GFile(filename, "w") as file:
            file.write(text)

    @classmethod
    def restore(cls, filename: str, tokenizer_fn: Optional[Tokenizer] = None) -> "VocabularyProcessor":
        with v1.gfile.GFile(filename, "rb") as file:
            contents = file.read()
        try:
            saved = json.loads(contents)
            words, counts = saved["words"], saved["counts"]
        except (ValueError, KeyError, TypeError):
            raise ValueError(
                f"{filename} is not a vocabulary saved by compat_io.v1. TensorFlow 1 saved a pickle, which is not "
                "loaded because that can run code. Restore it there, write out vocabulary_._reverse_mapping, and "
                "add those words in order to a CategoricalVocabulary."
            ) from None
        if saved["own_tokenizer"] and tokenizer_fn is None:
            raise ValueError(f"{filename} was saved with a tokenizer of your own: pass it as restore(tokenizer_fn=)")
        processor = cls(saved["max_document_length"], saved["min_frequency"], tokenizer_fn=tokenizer_fn)
        processor.vocabulary_ = CategoricalVocabulary(words[0])
        for word, count in zip(words, counts):
            processor.vocabulary_.add(word, count)
        processor.vocabulary_.freeze(saved["frozen"])
        return processor
