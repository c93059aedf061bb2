//! Finds the marks that are reason enough to group packages.
//!
//! Sharing a mark says little: ten honest skills may call one weather service, and ten scanners may
//! list one dropper. So a mark counts against a package only if a hostile finding points at it, or
//! if the package is a copy of another publisher's and adds it. It is a *sign* if it is also rare
//! among the packages against which it does not count.
//!
//! | Mark | Counts against | Others that have it | |
//! |---|---|---|---|
//! | `forge.test` | 20 copies that add it | 900 packages | Too common |
//! | `forge.test/mole/kit` | The same 20 | 2 scanners, which list it | A sign |

use std::collections::{BTreeMap, BTreeSet, HashMap};

use crate::copies::count_unrelated;
use crate::{CaseId, Cases, Inheritance, Mark, Usage};

/// From this many packages on, a likeness is no accident.
pub(crate) const MANY: usize = 3;

/// A rare mark that counts against some of the packages that have it.
#[derive(Debug)]
pub(crate) struct Sign<'a> {
    pub(crate) mark: Mark<'a>,
    /// Every package that has the mark, in the order of the cases.
    pub(crate) holders: Vec<Holder>,
}

/// A package that has a sign's mark, and how it came to have it.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Holder {
    pub(crate) id: CaseId,
    pub(crate) usage: Usage,
    /// A hostile finding points at the mark.
    pub(crate) is_flagged: bool,
    /// The package is a copy of another publisher's package, which lacks the mark.
    pub(crate) has_added: bool,
}

impl Holder {
    /// Whether the mark counts against the package.
    pub(crate) fn is_implicated(&self) -> bool {
        self.is_flagged || self.has_added
    }
}

impl Sign<'_> {
    pub(crate) fn implicated(&self) -> impl Iterator<Item = &Holder> + Clone {
        self.holders.iter().filter(|holder| holder.is_implicated())
    }

    /// The packages that this sign alone would make a campaign of. Empty if it is not enough for
    /// one.
    pub(crate) fn founders(
        &self,
        cases: &Cases,
        among: impl Fn(CaseId) -> bool,
    ) -> BTreeSet<CaseId> {
        let holders = self.holders.iter().filter(|holder| among(holder.id));
        let flagged = holders.clone().filter(|holder| holder.is_flagged).map(|holder| holder.id);
        let adders: Vec<_> =
            holders.filter(|holder| holder.has_added).map(|holder| holder.id).collect();
        let mut founders = BTreeSet::from_iter(self.attackers(cases, flagged.collect()));
        if self.is_spread_by(cases, &adders) {
            founders.extend(adders);
        }
        founders
    }

    /// Narrows the `flagged` packages to the likely attackers. A false alarm comes along with every
    /// copy of its package, and with one author's habits. So the packages must be unrelated and of
    /// several publishers, or one publisher must have many.
    fn attackers(&self, cases: &Cases, mut flagged: Vec<CaseId>) -> Vec<CaseId> {
        let mut by_publisher: HashMap<&str, usize> = HashMap::new();
        for &id in &flagged {
            *by_publisher.entry(cases[id].account()).or_default() += 1;
        }
        // Two strangers may well hit on the same stock phrase.
        let fewest = if self.mark.is_link() { 2 } else { MANY };
        if families(cases, flagged.iter().copied()) < fewest || by_publisher.len() < 2 {
            flagged.retain(|&id| by_publisher[cases[id].account()] >= MANY);
        }
        flagged
    }

    /// Whether the copies that add the mark spread it on purpose. Forks of a later version add the
    /// same things too, so the copies must be of unrelated packages.
    fn is_spread_by(&self, cases: &Cases, adders: &[CaseId]) -> bool {
        let mut by_account: HashMap<&str, Vec<CaseId>> = HashMap::new();
        for &id in adders {
            by_account.entry(cases[id].account()).or_default().push(id);
        }
        // Two copies may be chance, unless one account has put one link into the packages of two
        // strangers.
        let alters_two_strangers = |copies: &Vec<CaseId>| {
            let originals = copies.iter().filter_map(|&id| cases[id].original);
            families(cases, copies.iter().copied()) >= 2 && accounts(cases, originals) >= 2
        };
        families(cases, adders.iter().copied()) >= MANY
            || (self.mark.is_link() && by_account.values().any(alters_two_strangers))
    }

    /// Whether few packages have the mark beside those that it counts against.
    fn is_rare(&self, cases: &Cases) -> bool {
        let suspects: BTreeSet<_> =
            self.implicated().map(|holder| cases[holder.id].account()).collect();
        let least_usage = self.least_usage_of_others();
        let others = self.holders.iter().filter(|holder| {
            let case = &cases[holder.id];
            holder.usage >= least_usage
                && !suspects.contains(case.account())
                && !case.assessment.discusses_attacks
        });
        let others = others.map(|holder| holder.id);
        // One account may publish hundreds of packages, so the publishers are counted as well.
        others.clone().count() < self.allowance_for_others(cases) * self.implicated().count()
            && accounts(cases, others) <= MANY * (suspects.len() + 1)
    }

    /// The least usage with which another package makes the mark more common.
    ///
    /// A package that only names a dropper's address does not make that address common. A host's
    /// name may be anyone's, though, so every mention of a name counts.
    fn least_usage_of_others(&self) -> Usage {
        let is_used =
            self.implicated().any(|holder| holder.is_flagged || holder.usage > Usage::Mention);
        if self.mark.is_link() && is_used && !self.mark.is_host_name() {
            Usage::Contact
        } else {
            Usage::Incidental
        }
    }

    /// How many other holders a rare mark may have for each package that it counts against.
    ///
    /// The originals of most copies may be gone, so a lure that many copies add may have a few
    /// times as many other holders. A whole host, or a link that the copies only call or name, gets
    /// no such allowance, because forks take up the same popular services.
    fn allowance_for_others(&self, cases: &Cases) -> usize {
        let is_a_lure = |holder: &&Holder| match self.mark {
            Mark::Host(_) => false,
            Mark::Url(_) => holder.usage == Usage::Download,
            _ => true,
        };
        let adders = self.holders.iter().filter(|holder| holder.has_added).filter(is_a_lure);
        if families(cases, adders.map(|holder| holder.id)) >= MANY { MANY } else { 1 }
    }

    /// Whether the mark is a host that anyone can use, such as a paste site.
    fn is_a_service(&self, cases: &Cases) -> bool {
        self.holders.iter().any(|holder| cases[holder.id].assessment.is_a_service(self.mark))
    }
}

/// Counts the unrelated families that these cases belong to, up to [`MANY`].
pub(crate) fn families(cases: &Cases, ids: impl Iterator<Item = CaseId>) -> usize {
    count_unrelated(cases, ids, MANY)
}

fn accounts(cases: &Cases, ids: impl Iterator<Item = CaseId>) -> usize {
    BTreeSet::from_iter(ids.map(|id| cases[id].account())).len()
}

/// Every sign of a run, in the order of the marks.
pub(crate) fn find(cases: &Cases) -> Vec<Sign<'_>> {
    let mut holders = implicated(cases);
    // A file or a line that only one package has links nothing. That package's links are kept, to
    // be shown with its campaign.
    holders.retain(|mark, holders| holders.len() >= 2 || mark.is_link());
    for (id, case) in cases.iter_enumerated() {
        for (own, usage) in case.usages() {
            for mark in own.with_wider() {
                let Some(holders) = holders.get_mut(&mark) else { continue };
                let holder = holders.entry(id).or_insert(Holder {
                    id,
                    usage,
                    is_flagged: false,
                    has_added: false,
                });
                holder.usage = holder.usage.max(usage);
            }
        }
    }
    let mut signs: Vec<_> = holders
        .into_iter()
        .map(|(mark, holders)| Sign { mark, holders: holders.into_values().collect() })
        .filter(|sign| sign.is_rare(cases) && !sign.is_a_service(cases))
        .collect();
    signs.extend(republishers(cases, &signs));
    signs.sort_unstable_by_key(|sign| sign.mark);
    signs
}

/// For each mark, the packages that it counts against.
fn implicated(cases: &Cases) -> HashMap<Mark<'_>, BTreeMap<CaseId, Holder>> {
    let inheritance = Inheritance::new(cases);
    let mut by_mark: HashMap<Mark<'_>, BTreeMap<CaseId, Holder>> = HashMap::new();
    for (id, case) in cases.iter_enumerated() {
        let holder = Holder { id, usage: Usage::Mention, is_flagged: false, has_added: false };
        for mark in case.assessment.hostile_marks().flat_map(Mark::with_wider) {
            by_mark.entry(mark).or_default().entry(id).or_insert(holder).is_flagged = true;
        }
        if is_republished(cases, id) {
            for (mark, _) in inheritance.added(id) {
                by_mark.entry(mark).or_default().entry(id).or_insert(holder).has_added = true;
            }
        }
    }
    by_mark
}

/// Whether the case is a copy of a stranger's package. A copy of an author's own package is only
/// its next version, and the older of two packages is no copy.
fn is_republished(cases: &Cases, id: CaseId) -> bool {
    let copy = &cases[id];
    copy.original.map(|original| &cases[original]).is_some_and(|original| {
        let is_older =
            copy.published.zip(original.published).is_some_and(|(own, other)| own < other);
        original.account() != copy.account() && !is_older
    })
}

/// The accounts that republish many unrelated packages of others.
///
/// Republishing alone is what a mirror does. It counts against a copy only if the copy adds a
/// download which no other account has, since an attacker may well use a new host for each copy.
fn republishers<'a>(cases: &'a Cases, signs: &[Sign<'a>]) -> Vec<Sign<'a>> {
    let single_account_links = signs.iter().filter(|sign| {
        sign.mark.is_link() && accounts(cases, sign.holders.iter().map(|holder| holder.id)) == 1
    });
    let mut altered = BTreeSet::new();
    for sign in single_account_links {
        let adders = sign
            .holders
            .iter()
            .filter(|holder| holder.has_added && holder.usage == Usage::Download);
        altered.extend(
            adders.map(|holder| holder.id).filter(|&id| !credits_original(cases, id, sign.mark)),
        );
    }
    let mut copies: BTreeMap<&str, Vec<Holder>> = BTreeMap::new();
    for id in cases.indices().filter(|&id| is_republished(cases, id)) {
        let has_added = altered.contains(&id);
        let usage = if has_added { Usage::Download } else { Usage::Mention };
        let holder = Holder { id, usage, is_flagged: false, has_added };
        copies.entry(cases[id].account()).or_default().push(holder);
    }
    copies.retain(|_, holders| families(cases, holders.iter().map(|holder| holder.id)) >= MANY);
    copies
        .into_iter()
        .map(|(account, holders)| Sign { mark: Mark::Account(account), holders })
        .collect()
}

/// Whether a copy's link leads to the account of its original's publisher, as in
/// `forge.test/AUTHOR/skill`.
fn credits_original(cases: &Cases, copy: CaseId, link: Mark<'_>) -> bool {
    let (Mark::Url(url), Some(original)) = (link, cases[copy].original) else { return false };
    url.split('/')
        .nth(1)
        .is_some_and(|account| account.eq_ignore_ascii_case(cases[original].account()))
}
