//! Finds the marks that are reason enough to group packages.
//!
//! Sharing a mark says little: ten honest skills may call one weather service, and ten scanners may
//! list one dropper. So a mark counts against a package only if a hostile finding points at it, or if
//! the package is a copy of another publisher's and adds it. It is a *sign* if it is also rare among
//! the packages against which it does not count.
//!
//! | Mark | Counts against | Others that have it | |
//! |---|---|---|---|
//! | `forge.test` | 20 copies that add it | 900 packages | Too common |
//! | `forge.test/mole/kit` | The same 20 | 2 scanners, which list it | A sign |

use std::collections::{BTreeMap, BTreeSet, HashMap};

use crate::copies::count_unrelated;
use crate::{CaseId, Cases, Inheritance, Mark, Usage};

/// From so many on, packages are no longer alike by accident.
pub(crate) const MANY: usize = 3;

#[derive(Debug)]
pub(crate) struct Sign<'a> {
    pub(crate) mark: Mark<'a>,
    /// In the order of the cases.
    pub(crate) holders: Vec<Holder>,
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct Holder {
    pub(crate) id: CaseId,
    pub(crate) part: Usage,
    /// A hostile finding points at the mark.
    pub(crate) is_flagged: bool,
    /// It is a copy of another publisher's package, which lacks the mark.
    pub(crate) has_added: bool,
}

impl Holder {
    pub(crate) fn is_implicated(&self) -> bool {
        self.is_flagged || self.has_added
    }
}

impl Sign<'_> {
    pub(crate) fn implicated(&self) -> impl Iterator<Item = &Holder> + Clone {
        self.holders.iter().filter(|holder| holder.is_implicated())
    }

    /// The packages that this sign alone would make a campaign of. Empty if it is not enough for one.
    pub(crate) fn founders(
        &self,
        cases: &Cases,
        among: impl Fn(CaseId) -> bool,
    ) -> BTreeSet<CaseId> {
        let holders = self.holders.iter().filter(|holder| among(holder.id));
        let flagged =
            Vec::from_iter(holders.clone().filter(|one| one.is_flagged).map(|one| one.id));
        let adders = Vec::from_iter(holders.filter(|one| one.has_added).map(|one| one.id));
        let mut founders = BTreeSet::from_iter(self.attackers(cases, flagged));
        if self.is_spread_by(cases, &adders) {
            founders.extend(adders);
        }
        founders
    }

    /// A false alarm comes along with every copy of its package, and with one author's habits. So the
    /// packages must be unrelated and of several publishers, or one publisher must have many.
    fn attackers(&self, cases: &Cases, mut flagged: Vec<CaseId>) -> Vec<CaseId> {
        let mut by_publisher: HashMap<&str, usize> = HashMap::new();
        flagged.iter().for_each(|&id| *by_publisher.entry(cases[id].account()).or_default() += 1);
        // Two strangers may well hit on the same stock phrase.
        let fewest = if self.mark.is_link() { 2 } else { MANY };
        if families(cases, flagged.iter().copied()) < fewest || by_publisher.len() < 2 {
            flagged.retain(|&id| by_publisher[cases[id].account()] >= MANY);
        }
        flagged
    }

    /// Forks of a later version add the same things too, so the copies must be of unrelated packages.
    fn is_spread_by(&self, cases: &Cases, adders: &[CaseId]) -> bool {
        let mut by_account: HashMap<&str, Vec<CaseId>> = HashMap::new();
        adders.iter().for_each(|&id| by_account.entry(cases[id].account()).or_default().push(id));
        // Two may be chance, unless one account has put one link into the packages of two strangers.
        let alters_two_strangers = |own: &Vec<CaseId>| {
            let originals = own.iter().filter_map(|&id| cases[id].original);
            families(cases, own.iter().copied()) >= 2 && accounts(cases, originals) >= 2
        };
        families(cases, adders.iter().copied()) >= MANY
            || self.mark.is_link() && by_account.values().any(alters_two_strangers)
    }

    fn is_rare(&self, cases: &Cases) -> bool {
        let suspects =
            BTreeSet::from_iter(self.implicated().map(|holder| cases[holder.id].account()));
        // Whoever only names a dropper's address does not make it common. A host's name may be anyone's, though.
        let is_used =
            self.implicated().any(|holder| holder.is_flagged || holder.part > Usage::Mention);
        let least = if self.mark.is_link() && is_used && !self.mark.is_host_name() {
            Usage::Contact
        } else {
            Usage::Incidental
        };
        let others = self.holders.iter().filter(|holder| {
            let case = &cases[holder.id];
            holder.part >= least
                && !suspects.contains(case.account())
                && !case.assessment.discusses_attacks
        });
        let others = others.map(|holder| holder.id);
        // The originals of most copies may be gone, so a lure that many copies add may have a few times as many other holders.
        // A whole host, or a link that they only call or name, gets no such room: forks take up the same popular services.
        let is_a_lure = |holder: &&Holder| match self.mark {
            Mark::Host(_) => false,
            Mark::Url(_) => holder.part == Usage::Download,
            _ => true,
        };
        let adders = self.holders.iter().filter(|holder| holder.has_added).filter(is_a_lure);
        let room = if families(cases, adders.map(|holder| holder.id)) >= MANY { MANY } else { 1 };
        // One account may publish hundreds of packages, so the publishers are counted as well.
        others.clone().count() < room * self.implicated().count()
            && accounts(cases, others) <= MANY * (suspects.len() + 1)
    }

    /// Anyone can use a paste site, but a tunnel's subdomain is one person's.
    fn is_a_service(&self, cases: &Cases) -> bool {
        self.holders.iter().any(|holder| cases[holder.id].assessment.is_a_service(self.mark))
    }
}

/// Up to [`MANY`].
pub(crate) fn families(cases: &Cases, ids: impl Iterator<Item = CaseId>) -> usize {
    count_unrelated(cases, ids, MANY)
}

fn accounts(cases: &Cases, ids: impl Iterator<Item = CaseId>) -> usize {
    BTreeSet::from_iter(ids.map(|id| cases[id].account())).len()
}

/// In the order of their marks.
pub(crate) fn find(cases: &Cases) -> Vec<Sign<'_>> {
    let mut holders = implicated(cases);
    // One package's file or line links nothing. Its links are kept, to be shown with its campaign.
    holders.retain(|mark, holders| holders.len() >= 2 || mark.is_link());
    for (id, case) in cases.iter_enumerated() {
        for (own, part) in case.parts() {
            for mark in own.with_wider() {
                let Some(holders) = holders.get_mut(&mark) else { continue };
                let holder = holders.entry(id).or_insert(Holder {
                    id,
                    part,
                    is_flagged: false,
                    has_added: false,
                });
                holder.part = holder.part.max(part);
            }
        }
    }
    let all = holders
        .into_iter()
        .map(|(mark, holders)| Sign { mark, holders: holders.into_values().collect() });
    let mut signs =
        Vec::from_iter(all.filter(|sign| sign.is_rare(cases) && !sign.is_a_service(cases)));
    signs.extend(republishers(cases, &signs));
    signs.sort_unstable_by_key(|sign| sign.mark);
    signs
}

fn implicated(cases: &Cases) -> HashMap<Mark<'_>, BTreeMap<CaseId, Holder>> {
    let inheritance = Inheritance::new(cases);
    let mut all: HashMap<Mark<'_>, BTreeMap<CaseId, Holder>> = HashMap::new();
    for (id, case) in cases.iter_enumerated() {
        let new = Holder { id, part: Usage::Mention, is_flagged: false, has_added: false };
        for mark in case.assessment.hostile_marks().flat_map(Mark::with_wider) {
            all.entry(mark).or_default().entry(id).or_insert(new).is_flagged = true;
        }
        if is_republished(cases, id) {
            for (mark, _) in inheritance.added(id) {
                all.entry(mark).or_default().entry(id).or_insert(new).has_added = true;
            }
        }
    }
    all
}

/// What an author adds to a copy of their own package is only their next version. And the older of two is no copy.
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
/// That alone is what a mirror does. It counts against a copy that adds a download which no other
/// account has, since an attacker may well use a new host for each.
fn republishers<'a>(cases: &'a Cases, signs: &[Sign<'a>]) -> Vec<Sign<'a>> {
    let own_links = signs.iter().filter(|sign| {
        sign.mark.is_link() && accounts(cases, sign.holders.iter().map(|holder| holder.id)) == 1
    });
    let mut altered = BTreeSet::new();
    for sign in own_links {
        let adders =
            sign.holders.iter().filter(|holder| holder.has_added && holder.part == Usage::Download);
        altered.extend(
            adders.map(|holder| holder.id).filter(|&id| !credits_original(cases, id, sign.mark)),
        );
    }
    let mut copies: BTreeMap<&str, Vec<Holder>> = BTreeMap::new();
    for id in cases.indices().filter(|&id| is_republished(cases, id)) {
        let has_added = altered.contains(&id);
        let part = if has_added { Usage::Download } else { Usage::Mention };
        let holder = Holder { id, part, is_flagged: false, has_added };
        copies.entry(cases[id].account()).or_default().push(holder);
    }
    copies.retain(|_, holders| families(cases, holders.iter().map(|holder| holder.id)) >= MANY);
    copies
        .into_iter()
        .map(|(account, holders)| Sign { mark: Mark::Account(account), holders })
        .collect()
}

/// Whether a copy's link leads to the account of its original's publisher, as in `forge.test/AUTHOR/skill`.
fn credits_original(cases: &Cases, copy: CaseId, link: Mark<'_>) -> bool {
    let (Mark::Url(url), Some(original)) = (link, cases[copy].original) else { return false };
    url.split('/')
        .nth(1)
        .is_some_and(|account| account.eq_ignore_ascii_case(cases[original].account()))
}
