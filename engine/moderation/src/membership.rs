//! Who belongs to a campaign, and on whom its evidence supports a verdict.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use crate::signs::Sign;
use crate::{Case, CaseId, Cases, Level, Mark, Usage};

#[derive(Debug, Clone, Copy)]
pub(crate) struct Member {
    pub(crate) is_supported: bool,
    /// It is a copy that adds one of the signs.
    pub(crate) has_added: bool,
}

/// What ties one package to a campaign.
#[derive(Debug, Clone, Copy, Default)]
struct Ties {
    is_flagged: bool,
    has_added: bool,
    /// It sends the reader to one of the campaign's links, or contacts one.
    uses_link: bool,
    /// It has a line or a file of the campaign.
    has_text: bool,
    /// It has the first sign, or one that most founders have.
    has_main_sign: bool,
    /// Its publisher has another package with such a sign among the founders.
    shares_account: bool,
}

/// What a campaign as a whole rests on.
#[derive(Debug, Clone, Copy)]
enum Ground {
    /// Most members have a hostile finding that points at a sign.
    Findings,
    /// Copies gain a link that the reader is sent to.
    AddedDownload,
    /// Copies gain only text or a mention, as they do from a mirror's footer.
    AddedText,
}

/// `claim` says whether a package is in no other campaign, and keeps it from joining one.
pub(crate) fn find(
    cases: &Cases,
    signs: &[&Sign<'_>],
    founders: &BTreeSet<CaseId>,
    mut claim: impl FnMut(CaseId) -> bool,
) -> BTreeMap<CaseId, Member> {
    let mut all = ties(cases, signs, founders);
    all.retain(|&id, ties| founders.contains(&id) || ties.make_a_member(&cases[id]) && claim(id));
    let ground = if 2 * all.values().filter(|ties| ties.is_flagged).count() > all.len() {
        Ground::Findings
    } else if all.values().any(|ties| ties.has_added && ties.uses_link) {
        Ground::AddedDownload
    } else {
        Ground::AddedText
    };
    let member = |id: CaseId, ties: Ties| Member {
        is_supported: ties.support_a_verdict(&cases[id], ground),
        has_added: ties.has_added,
    };
    all.into_iter().map(|(id, ties)| (id, member(id, ties))).collect()
}

impl Ties {
    fn make_a_member(self, case: &Case) -> bool {
        self.uses_link && !case.assessment.discusses_attacks || self.has_text && self.shares_account
    }

    fn support_a_verdict(self, case: &Case, ground: Ground) -> bool {
        // A member can copy a stranger's false alarm, and a scanner can quote the dropper.
        let may_be_a_bystander = !self.has_main_sign || case.assessment.discusses_attacks;
        if may_be_a_bystander && !self.shares_account {
            return false;
        }
        self.is_flagged
            || match ground {
                // The rules saw the same thing here and did not take it for an attack, so it takes more.
                Ground::Findings => {
                    self.shares_account && (self.has_added || self.uses_link)
                        || self.uses_link && case.assessment.level == Level::Hostile
                }
                Ground::AddedDownload => {
                    self.has_added || self.uses_link && (self.has_text || self.shares_account)
                }
                Ground::AddedText => false,
            }
    }
}

/// Of every package that has one of the signs.
fn ties(cases: &Cases, signs: &[&Sign<'_>], founders: &BTreeSet<CaseId>) -> BTreeMap<CaseId, Ties> {
    let mut all: BTreeMap<CaseId, Ties> = BTreeMap::new();
    for (rank, sign) in signs.iter().enumerate() {
        let among_founders = sign.holders.iter().filter(|holder| founders.contains(&holder.id));
        let is_main = rank == 0 || 2 * among_founders.count() > founders.len();
        for holder in &sign.holders {
            let is_founder = founders.contains(&holder.id);
            // One that is flagged and yet no founder is the original of many copies, with its false alarm.
            if holder.is_flagged && !is_founder {
                continue;
            }
            let ties = all.entry(holder.id).or_default();
            ties.is_flagged |= holder.is_flagged;
            ties.has_added |= holder.has_added && is_founder;
            ties.uses_link |= holder.part >= Usage::Contact;
            ties.has_text |= matches!(sign.mark, Mark::Line(_) | Mark::File(_));
            ties.has_main_sign |= is_main;
        }
    }
    let is_in_the_core = |id: &CaseId, ties: &Ties| ties.has_main_sign && founders.contains(id);
    let mut in_the_core: HashMap<&str, usize> = HashMap::new();
    for (&id, _) in all.iter().filter(|(id, ties)| is_in_the_core(id, ties)) {
        *in_the_core.entry(cases[id].account()).or_default() += 1;
    }
    for (id, ties) in &mut all {
        let of_its_account = in_the_core.get(cases[*id].account()).copied().unwrap_or(0);
        ties.shares_account = of_its_account > usize::from(is_in_the_core(id, ties));
    }
    all
}
